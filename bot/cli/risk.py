import sys

import click

from bot.cli.common import example, format_option, open_snapshot, repo_option, write_output
from bot.errors import EmblemError


@click.command(epilog=example("emblem risk main..HEAD", "emblem risk --staged --fail-on high"))
@click.argument("revision", required=False, metavar="[REV | BASE..HEAD]")
@click.option("--staged", is_flag=True, help="Score what is staged for the next commit.")
@click.option(
    "--fail-on",
    type=click.Choice(["medium", "high"], case_sensitive=False),
    help="Exit with 1 if the whole change is at this level or above.",
)
@format_option("text", "markdown", "json")
@repo_option
def risk(revision: str | None, staged: bool, fail_on: str | None, output_format: str, repo: str) -> None:
    """Score a commit or a branch, and say where to look.

    A range is scored from its merge base, as a pull request is. Default: HEAD.
    """
    from bot.analysis.risk.check import assess
    from bot.views.risk import risk_json, risk_markdown, risk_text

    if staged and revision is not None:
        raise EmblemError("give a revision or --staged, not both")
    project, snapshot = open_snapshot(repo)
    change = project.staged() if staged else project.change(*_ends("HEAD" if revision is None else revision))
    result = assess(snapshot, change)
    views = {"text": risk_text, "markdown": risk_markdown, "json": risk_json}
    write_output(views[output_format](result))
    if fail_on and result.level in (fail_on, "high"):
        sys.exit(1)


def _ends(revision: str) -> tuple[str | None, str]:
    """As in git, an end that is left out is HEAD. Three dots mean the same as two."""
    base, dots, head = revision.replace("...", "..", 1).partition("..")
    return (base or "HEAD", head or "HEAD") if dots else (None, revision)
