"""emblem study labels"""

from pathlib import Path

import click

from bot.cli.common import example, say, write_output

FILE = click.Path(path_type=Path)
COUNT = click.IntRange(min=1)


@click.command(
    "labels", epilog=example("emblem study labels labelled.csv --answers 50 --predictions out.csv")
)
@click.argument("file", type=FILE)
@click.option("--answers", type=click.IntRange(min=0), required=True, help="The most labels it may ask for.")
@click.option(
    "--method", type=click.Choice(["default", "paper", "keywords"]), default="default", show_default=True
)
@click.option("--seed", type=click.IntRange(min=0), default=0, help="For the paper's random draws (0).")
@click.option("--predictions", type=FILE, help="Write sha,predicted,probability,asked here.")
@click.option("--prior", "prior_file", type=FILE, help="default: a table to use in place of the shipped one.")
@click.option("--n1", type=COUNT, help="paper: terms kept (4000).")
@click.option("--n2", type=COUNT, help="paper: fixes to find at random (1).")
@click.option("--n3", type=COUNT, help="paper: fixes to find near the boundary (30).")
@click.option("--n4", type=click.FloatRange(0, 1), help="paper: share of the fixes at which to stop (0.95).")
def study_labels(
    file: Path,
    answers: int,
    method: str,
    seed: int,
    predictions: Path | None,
    prior_file: Path | None,
    **paper_options: float | None,
) -> None:
    """Replay labelling, with a file's is_fix column as the person.

    FILE needs the columns sha, message and is_fix, and may have lines_added, lines_deleted and paths.
    """
    from bot.studies.label_files import read_labelled, read_prior
    from bot.studies.labels import make_labeller, study_labeller
    from bot.studies.labels_view import predictions_csv, study_text

    labelled = read_labelled(file)
    prior = read_prior(prior_file) if prior_file else None
    parameters = {name: value for name, value in paper_options.items() if value is not None}
    labeller = make_labeller(method, labelled.examples, seed, prior, **parameters)
    study = study_labeller(labeller, labelled, answers, stops=method == "paper")
    if predictions:
        write_output(predictions_csv(study, labelled.shas), predictions)
    write_output(study_text(study, method))
    if method == "default" and not prior:
        say("On libMesh, LAMMPS and the other projects that prior.tsv lists, these scores flatter the prior.")
