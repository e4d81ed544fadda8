from importlib.util import find_spec
from pathlib import Path

import click

from bot.cli.common import example, format_option, open_project, progress_bar, repo_option, write_output
from bot.errors import EmblemError


@click.command(epilog=example("emblem commits > commits.csv", "emblem study learners commits.csv"))
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="S", show_default=True)
@format_option("text", "json")
@repo_option
def study_learners(files: tuple[Path, ...], seed: int, output_format: str, repo: str) -> None:
    """Compare learners and label sources, release by release.

    Each file holds one project's commits. One without a release column is split at the tags of --repo.
    """
    if find_spec("imblearn") is None:
        raise EmblemError("this study needs imbalanced-learn; install emblem-bot[study]")
    from bot.studies.learners import compare_learners
    from bot.studies.learners_view import contests_json, contests_text
    from bot.studies.releases import read_releases

    projects = [read_releases(path, lambda: open_project(repo)) for path in files]
    with progress_bar("Training") as advance:
        contests = compare_learners(projects, seed, advance)
    write_output(contests_json(contests) if output_format == "json" else contests_text(contests))
