import sys

import click

from bot.cli.common import example, format_option, progress_bar, repo_option, warn, write_output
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

    A range is scored from its merge base, as a pull request is, by the history and settings of BASE.
    Default: HEAD.
    """
    from bot.analysis.pipeline import retrain
    from bot.analysis.risk.check import assess
    from bot.project.base import change_on_its_base, config_error_after
    from bot.project.locate import locate
    from bot.settings import Settings
    from bot.views.risk import risk_json, risk_markdown, risk_text

    if staged and revision is not None:
        raise EmblemError("give a revision or --staged, not both")
    project = locate(Settings.from_environment(), repo)
    with progress_bar("Reading history") as advance:
        if staged:
            project.fetch_and_scan(advance)
            change = project.staged()
        else:
            change = change_on_its_base(project, *_ends("HEAD" if revision is None else revision), advance)
    snapshot = retrain(project)
    error = config_error_after(project.clone, change, snapshot.config_error)
    warn(project, error or snapshot.config_error)
    result = assess(snapshot, change, project.clone.setting("user.email") if staged else "")
    if output_format == "text":
        write_output(risk_text(result))
    elif output_format == "markdown":
        write_output(risk_markdown(result, error=error))
    else:
        write_output(risk_json(result, error))
    if fail_on and result.level in (fail_on, "high"):
        sys.exit(1)


def _ends(revision: str) -> tuple[str | None, str]:
    """As in git, an end that is left out is HEAD. Three dots mean the same as two."""
    base, dots, head = revision.replace("...", "..", 1).partition("..")
    return (base or "HEAD", head or "HEAD") if dots else (None, revision)
