"""`emblem commits`"""

import click

from bot.cli.common import example, open_project, repo_option, write_output


@click.command(epilog=example("emblem commits > commits.csv"))
@repo_option
def commits(repo: str) -> None:
    """Print each commit's features, labels and risk as CSV."""
    from bot.analysis.commit_table import COLUMNS, commit_rows
    from bot.analysis.pipeline import Pipeline
    from bot.views.tables import write_csv

    pipeline = Pipeline(open_project(repo))
    write_output(write_csv(COLUMNS, commit_rows(pipeline.snapshot(), pipeline.kamei.get())))
