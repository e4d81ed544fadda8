"""emblem forget"""

from contextlib import suppress

import click

from bot.cli.common import example, say
from bot.errors import EmblemError
from bot.views.escape import plain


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
        question = f"Delete all answers about {plain(repository)} ({answers})?"
        with suppress(click.Abort):  # Nobody is there to answer.
            if yes or click.confirm(question, err=True):
                return
        say("Nothing was deleted. `--yes` deletes without asking.")
        raise SystemExit(1)

    forgotten = forgetting.forget(Settings.from_environment(), target, confirm)
    say(f"Answers deleted: {forgotten.answers}.")
    for path in forgotten.other_clones:
        say(f"Those given in {plain(str(path))} no longer apply here. Forget that clone to delete them.")
