import click

from bot.cli.common import example, format_option, open_project, repo_option, write_output


@click.command(epilog=example("emblem topics", "emblem topics --repo ../flask --format json"))
@repo_option
@format_option("text", "json")
@click.option(
    "--refit", is_flag=True, help="Find the themes afresh. Otherwise they stay until the history doubles."
)
def topics(repo: str, output_format: str, refit: bool) -> None:
    """Show the kinds of work, its themes, and where fixes go."""
    from dataclasses import asdict

    from bot.analysis.pipeline import Pipeline
    from bot.analysis.topics.overview import find_topics
    from bot.views.tables import to_json
    from bot.views.topics import topics_text

    project = open_project(repo)
    if refit:
        project.stages.discard("theme_model", "themes")
    pipeline = Pipeline(project)
    found = find_topics(pipeline.snapshot(), pipeline.types.get(), pipeline.themes.get())
    write_output(to_json(asdict(found)) if output_format == "json" else topics_text(found))
