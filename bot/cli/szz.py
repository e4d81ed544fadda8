"""`emblem szz`"""

from pathlib import Path

import click

from bot.cli.common import example, format_option, open_project, repo_option, write_output


@click.command(epilog=example("emblem szz --fixes fixes.txt > links.csv"))
@repo_option
@click.option(
    "--fixes",
    type=click.Path(path_type=Path),
    help="PySZZ's JSON, or one commit id a line. Default: the commits labelled as fixes.",
)
@click.option(
    "--method",
    type=click.Choice(["default", "basic"], case_sensitive=False),
    default="default",
    help="basic is plain blame of the deleted lines.",
)
@click.option(
    "--ignore-stated", is_flag=True, help="Ignore the commits and pull requests that messages name."
)
@format_option("csv", "json")
def szz(repo: str, fixes: Path | None, method: str, ignore_stated: bool, output_format: str) -> None:
    """Trace fixes to the commits suspected of causing them.

    The JSON is PySZZ's: each entry gains inducing_commit_hash.
    """
    from bot.analysis.causes.naming import confirm_suspects
    from bot.analysis.pipeline import Pipeline
    from bot.analysis.suspects.fix_lists import FIX_KEY, read_fix_list
    from bot.analysis.suspects.tracing import Tracer, resolve_fixes
    from bot.views.szz import suspects_csv, suspects_json

    entries = read_fix_list(fixes) if fixes else None
    project = open_project(repo)
    if entries is None:
        labelled = zip(project.history.commits, Pipeline(project).labels.get().is_fix, strict=True)
        entries = [{"repo_name": project.repository.name, FIX_KEY: c.sha} for c, is_fix in labelled if is_fix]
    resolved = resolve_fixes(project, entries)
    suspects = list(Tracer(project, method == "basic", not ignore_stated).trace([sha for sha, _ in resolved]))
    if method != "basic":
        suspects = confirm_suspects(
            project, Pipeline(project).answers.get(), [sha for sha, _ in resolved], suspects
        )
    write_output(suspects_csv(suspects) if output_format == "csv" else suspects_json(resolved, suspects))
