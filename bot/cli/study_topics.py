import click

from bot.cli.common import example, format_option, open_project, progress_bar, write_output


@click.command(
    "topics", epilog=example("emblem study topics", "emblem study topics --repo ../AliDPG --repo ../alibuild")
)
@click.option(
    "--repo",
    "repos",
    multiple=True,
    default=["."],
    metavar="REPO",
    help="As for other commands. Give it several times to see how much the scores vary. Default: here.",
)
@format_option("text", "json")
def study_topics(repos: tuple[str, ...], output_format: str) -> None:
    """Compare seven classifiers on a repository's themes.

    The scores measure agreement with the k-means clusters, not with people.
    """
    from bot.studies.topics import combine, study_repository
    from bot.studies.topics_view import topics_study_json, topics_study_text

    studies = []
    for project in [open_project(repo) for repo in repos]:
        with progress_bar("Cross-validating") as advance:
            studies.append(study_repository(project, advance))
    render = topics_study_json if output_format == "json" else topics_study_text
    write_output(render(combine(studies)))
