import os
import sys

import click

from bot.cli.common import example
from bot.errors import EmblemError

RUNNER_VARIABLES = """GITHUB_EVENT_PATH GITHUB_OUTPUT GITHUB_REPOSITORY GITHUB_SERVER_URL GITHUB_STEP_SUMMARY
    GITHUB_WORKSPACE RUNNER_TEMP"""


@click.command(epilog=example("emblem action --fail-on high"))
@click.option(
    "--fail-on",
    type=click.Choice(["never", "medium", "high", ""], case_sensitive=False),
    metavar="[never|medium|high]",
    default="never",
    help="Exit with 1 if the change is at this level or above.",
)
@click.option("--answers", default="", metavar="PATH", help="Exported answers, in the base branch.")
def action(fail_on: str, answers: str) -> None:
    """Score a workflow's pull request. The GitHub Action runs this."""
    from bot.action.score import run

    if missing := [name for name in RUNNER_VARIABLES.split() if not os.environ.get(name)]:
        raise EmblemError(f"{missing[0]} is not set; outside GitHub Actions, use `emblem risk`")
    sys.exit(run(fail_on or "never", answers.removeprefix("./"), os.environ.get("EMBLEM_TOKEN", "")))
