from pathlib import Path

import click

from bot.cli.common import example, format_option, open_project, repo_option, write_output


@click.command(epilog=example("emblem backtest --predictions scores.csv"))
@click.option(
    "--predictions",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Also write each commit's score to this CSV file.",
)
@format_option("text", "json")
@repo_option
def backtest(predictions: Path | None, output_format: str, repo: str) -> None:
    """Replay history to see how well the ranking would have done.

    Each commit is scored with only what was known before it, beside three simple baselines.
    """
    from bot.analysis.pipeline import Pipeline
    from bot.analysis.risk.backtest import backtest as run_backtest
    from bot.views.backtest import backtest_json, backtest_text, predictions_csv

    pipeline = Pipeline(open_project(repo))
    result = run_backtest(pipeline.snapshot(), pipeline.kamei.get())
    if predictions:
        write_output(predictions_csv(result), predictions)
    write_output(backtest_json(result) if output_format == "json" else backtest_text(result))
