"""`emblem report`"""

from pathlib import Path

import click

from bot.cli.common import example, format_option, open_snapshot, repo_option, write_output

LIMIT = 20


@click.command(
    epilog=example(
        "emblem report --since v1.2.0 --path src/", "emblem report --format html --output report.html"
    )
)
@click.option(
    "--since",
    default="30d",
    metavar="PERIOD|DATE|REV",
    show_default=True,
    help="A time back from the newest commit (12h, 30d, 6w, 3m, 1y), a date, or a tag or revision.",
)
@click.option(
    "--path", "paths", multiple=True, metavar="PATH", help="Only commits that touch this. May be repeated."
)
@click.option("--limit", type=click.IntRange(min=1), help=f"Commits to list.  [default: {LIMIT}]")
@format_option("text", "markdown", "json", "html")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@repo_option
def report(
    since: str, paths: tuple[str, ...], limit: int | None, output_format: str, output: Path | None, repo: str
) -> None:
    """List the recent commits that deserve a closer look."""
    from bot.analysis.causes.releases import read_releases
    from bot.analysis.report.report import build_report, find_backports
    from bot.analysis.report.scope import read_scope
    from bot.analysis.report.worklist import ranked_rows
    from bot.project.links import commit_address
    from bot.views.report import report_json, report_text

    project, snapshot = open_snapshot(repo)
    scope = read_scope(project.clone, snapshot.history, since, paths)
    backports = find_backports(
        project.clone, snapshot, read_releases(project, snapshot.config), scope.positions
    )
    result = build_report(snapshot, scope, limit or LIMIT, backports)
    if output_format == "html":
        from bot.views.html.report import report_html

        text = report_html(result, commit_address(project))
    elif output_format == "markdown":
        from bot.views.github.report import report_markdown

        text = report_markdown(result, commit_address(project))
    elif output_format == "json":
        text = report_json(
            result, ranked_rows(snapshot, result.positions, limit or (None if scope.revision else LIMIT))
        )
    else:
        text = report_text(result)
    write_output(text, output)
