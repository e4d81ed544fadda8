import sys

import click

from bot.cli.common import example, say
from bot.errors import EmblemError


@click.command(epilog=example("emblem forget octo-org/widgets", "emblem forget --repo . --yes"))
@click.argument("name", required=False, metavar="[REPO]")
@click.option("--repo", metavar="REPO", help="The same as the argument: owner/name, a clone or a git URL.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def forget(name: str | None, repo: str | None, yes: bool) -> None:
    """Delete a repository's answers and everything learned from them, for good."""
    from bot.settings import Settings
    from bot.worker import forgetting

    target = name or repo
    if not target or (name and repo):
        raise EmblemError("name one repository to forget, as in `emblem forget owner/name`")

    def confirm(repository: str, answers: int) -> None:
        if answers and not yes and sys.stdin.isatty():
            click.confirm(f"Delete all answers about {repository} ({answers})?", abort=True, err=True)

    say(f"Answers deleted: {forgetting.forget(Settings.from_environment(), target, confirm)}.")
