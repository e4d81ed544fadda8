"""`emblem report`"""

import re
from pathlib import Path

import click

from bot.cli.common import example, format_option, open_project, repo_option, write_output

HOURS = {"hours": 1, "days": 24, "weeks": 7 * 24, "months": 30 * 24, "years": 365 * 24}


def _seconds(_context: click.Context, _option: click.Parameter, period: str) -> int:
    if found := re.fullmatch(r"0*([1-9]\d{0,6}) ?([a-z]*)", period.strip().lower()):
        for unit, hours in HOURS.items():
            if unit.startswith(found[2] or "d"):
                return int(found[1]) * hours * 3600
    raise click.BadParameter(f"{period!r} is not a period such as 12h, 30d, 6w, 3m or 1y")


@click.command(epilog=example("emblem report --since 2w", "emblem report --format html --output report.html"))
@click.option(
    "--since",
    default="30d",
    callback=_seconds,
    metavar="PERIOD",
    show_default=True,
    help="How far back from the newest commit: 12h, 30d, 6w, 3m or 1y.",
)
@click.option("--limit", type=click.IntRange(min=1), default=20, show_default=True, help="Commits to list.")
@format_option("text", "markdown", "json", "html")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@repo_option
def report(since: int, limit: int, output_format: str, output: Path | None, repo: str) -> None:
    """List recent commits, riskiest first, and open questions."""
    from bot.analysis.pipeline import Pipeline
    from bot.analysis.report import build_report
    from bot.project.locate import commit_address
    from bot.views.report import report_json, report_markdown, report_text

    project = open_project(repo)
    pipeline = Pipeline(project)
    snapshot = pipeline.snapshot()
    result = build_report(snapshot, since, limit)
    if output_format == "html":
        from bot.analysis.report_charts import gather_charts
        from bot.analysis.risk.backtest import backtest
        from bot.views.html.report import report_html

        charts = gather_charts(snapshot, backtest(snapshot, pipeline.kamei.get()), pipeline.types.get())
        text = report_html(result, charts, result.name, commit_address(project))
    elif output_format == "markdown":
        text = report_markdown(result, commit_address(project))
    else:
        text = report_json(result) if output_format == "json" else report_text(result)
    write_output(text, output)
