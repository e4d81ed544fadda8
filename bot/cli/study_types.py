from pathlib import Path

import click

from bot.cli.common import example, format_option, write_output


@click.command("types", epilog=example("emblem study types typed.csv --predictions ours.csv"))
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--predictions", type=click.Path(path_type=Path), help="Write each commit's type here, as CSV.")
@format_option("text", "json")
def study_types(file: Path, predictions: Path | None, output_format: str) -> None:
    """Measure the main types against people's.

    FILE is CSV with the columns sha, message and type (corrective, adaptive or perfective).
    """
    from dataclasses import asdict

    from bot.studies import types as analysis
    from bot.studies.topics_view import types_study_text
    from bot.views.tables import to_json, write_csv

    study, predicted = analysis.study_types(file)
    if predictions:
        write_output(write_csv(("sha", "predicted"), predicted), predictions)
    write_output(to_json(asdict(study)) if output_format == "json" else types_study_text(study))
