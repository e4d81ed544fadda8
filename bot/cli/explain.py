"""emblem explain"""

from typing import TYPE_CHECKING

import click

from bot.cli.common import example, format_option, open_snapshot, repo_option, write_output

if TYPE_CHECKING:
    from bot.analysis.causes.explain import Explanation
    from bot.project.project import Project


@click.command(epilog=example("emblem explain 1a2b3c4", "emblem explain HEAD --format json"))
@click.argument("sha", default="HEAD")
@repo_option
@format_option("text", "markdown", "json")
def explain(sha: str, repo: str, output_format: str) -> None:
    """Show a fix's cause, the first release with the bug, and the branches that lack the fix."""
    from bot.analysis.causes.explain import explain as explain_commit
    from bot.analysis.causes.releases import read_releases

    project, snapshot = open_snapshot(repo)
    releases = read_releases(project, snapshot.config)
    write_explanation(
        project, explain_commit(project, snapshot, releases, project.clone.resolve(sha)), output_format
    )


def write_explanation(project: "Project", explained: "Explanation", output_format: str) -> None:
    from bot.project.links import commit_address
    from bot.views.explain import explanation_json, explanation_markdown, explanation_text

    if output_format == "markdown":
        write_output(explanation_markdown(explained, commit_address(project)))
    else:
        write_output((explanation_json if output_format == "json" else explanation_text)(explained))
