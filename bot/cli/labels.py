"""emblem labels"""

from pathlib import Path

import click

from bot.cli.common import example, open_project, repo_option, say, write_output


@click.group(epilog=example("emblem labels set 1a2b3c4 fix", "emblem labels export > answers.csv"))
def labels() -> None:
    """Set, import and export answers about which commits are bug fixes."""


@labels.command("set", epilog=example("emblem labels set HEAD~2 not-fix"))
@click.argument("sha")
@click.argument("verdict", type=click.Choice(["fix", "not-fix", "undo"], case_sensitive=False))
@repo_option
def set_answer(sha: str, verdict: str, repo: str) -> None:
    """Answer about one commit, or withdraw the answer."""
    from bot.analysis.answers.recording import local_user, record_answers
    from bot.analysis.pipeline import Pipeline
    from bot.store.answers import Verdict
    from bot.views.questions import answer_text

    project = open_project(repo)
    commit = project.commit(sha)
    record_answers(project, [commit.sha], Verdict(verdict), local_user(project), "command")
    say(answer_text(commit, *Pipeline(project).answers.get().about(project.history, [commit])))


@labels.command("import", epilog=example("emblem labels import answers.csv --repo owner/name"))
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--skip-unknown", is_flag=True, help="Leave out merges, and commits that this clone lacks.")
@repo_option
def import_file(file: Path, skip_unknown: bool, repo: str) -> None:
    """Add the answers in a CSV file: all of them, or none if a row is bad.

    It needs the columns sha and is_fix, and may have by and at.
    """
    from bot.analysis.answers.transfer import import_answers
    from bot.analysis.pipeline import Pipeline

    project = open_project(repo)
    imported = import_answers(project, Pipeline(project).answers.get(), file, skip_unknown)
    say(imported.sentence)


@labels.command(epilog=example("emblem labels export > answers.csv"))
@click.option("--log", "whole_log", is_flag=True, help="Everything ever said, with skips and undos.")
@repo_option
def export(whole_log: bool, repo: str) -> None:
    """Print the answers that stand for this branch's commits, as CSV."""
    from bot.analysis.answers.transfer import exported_answers, format_time
    from bot.analysis.pipeline import Pipeline
    from bot.store.answers import Verdict, read_log
    from bot.views.tables import write_csv

    project = open_project(repo)
    if whole_log:
        log = read_log(project.engine, project.repository.id)
        entries = [(a.sha, a.verdict.value, a.by, format_time(a.at), a.source) for a in log]
        write_output(write_csv(("sha", "verdict", "by", "at", "source"), entries))
    else:
        current = exported_answers(project.history, Pipeline(project).answers.get())
        rows = [(a.sha, a.verdict == Verdict.FIX, a.by, format_time(a.at)) for a in current]
        write_output(write_csv(("sha", "is_fix", "by", "at"), rows))
