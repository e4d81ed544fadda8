"""emblem labels"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli.common import example, format_option, open_project, repo_option, say
from bot.errors import EmblemError

if TYPE_CHECKING:
    from bot.analysis.causes.explain import Explanation
    from bot.project.project import Project

VERDICTS = ["fix", "not-fix", "undo", "checked", "unchecked"]
whole_home = click.option(
    "--all", "whole_home", is_flag=True, help="Every repository in this home, as JSON Lines."
)


@click.group(epilog=example("emblem labels set 1a2b3c4 fix", "emblem labels export > answers.csv"))
def labels() -> None:
    """Set, import and export answers about which commits are bug fixes, and what caused them."""


@labels.command("set", epilog=example("emblem labels set HEAD~2 not-fix"))
@click.argument("sha")
@click.argument("verdict", type=click.Choice(VERDICTS, case_sensitive=False))
@repo_option
def set_answer(sha: str, verdict: str, repo: str) -> None:
    """Answer about one commit, withdraw the answer, or say that it has been re-read."""
    from bot.analysis.answers.recording import local_user, record_answers
    from bot.analysis.pipeline import Pipeline
    from bot.store.answers import Verdict
    from bot.views.explain import payback_text
    from bot.views.questions import answer_text

    project = open_project(repo)
    commit = project.commit(sha)
    record_answers(project, [commit.sha], Verdict(verdict), local_user(project), "command")
    if verdict in ("checked", "unchecked"):
        say(f"{commit.sha[:7]} is {'' if verdict == 'checked' else 'not '}marked as checked.")
        return
    say(answer_text(commit, *Pipeline(project).answers.get().about(project.history, [commit])))
    if verdict == "fix":
        say(payback_text(_explain(project, commit.sha)))


@labels.command(epilog=example("emblem labels cause HEAD 1a2b3c4"))
@click.argument("fix")
@click.argument("cause", metavar="CAUSE|none|undo")
@repo_option
@format_option("text", "markdown", "json")
def cause(fix: str, cause: str, repo: str, output_format: str) -> None:
    """Name the commit that caused the bug that FIX mends, in place of Emblem's suspects.

    This also says that FIX is a fix. `none` means that no commit caused it.
    """
    from bot.analysis.answers.recording import local_user, record_answers
    from bot.analysis.causes.naming import brought_in, likeliest_cause
    from bot.cli.explain import write_explanation
    from bot.store.answers import Verdict

    project = open_project(repo)
    commit, named = project.commit(fix), None
    verdict = {"none": Verdict.NO_CAUSE, "undo": Verdict.UNDO_CAUSE}.get(cause.lower(), Verdict.CAUSE)
    if verdict == Verdict.CAUSE:
        if not (group := brought_in(project, project.clone.resolve(cause))):
            raise EmblemError(f"{cause} is a merge that brought in no commit")
        named = likeliest_cause(project.history, [commit], group)
    record_answers(project, [commit.sha], verdict, local_user(project), "command", cause=named)
    write_explanation(project, _explain(project, commit.sha), output_format)


@labels.command("import", epilog=example("emblem labels import answers.csv --repo owner/name"))
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@click.option("--skip-unknown", is_flag=True, help="Leave out merges, and commits that this clone lacks.")
@whole_home
@repo_option
def import_file(file: Path, skip_unknown: bool, whole_home: bool, repo: str) -> None:
    """Add the answers in a file: all of them, or none if a row is bad.

    CSV needs the columns sha and is_fix, and may have by, at and cause. --all reads a whole home's export.
    """
    from bot.cli.backup import import_everything, is_whole_home

    if whole_home or is_whole_home(file):
        _refuse_one_repository(repo)
        import_everything(file)
        return
    from bot.analysis.answers.transfer import import_answers
    from bot.analysis.pipeline import Pipeline

    project = open_project(repo)
    say(import_answers(project, Pipeline(project).answers.get(), file, skip_unknown).sentence)


@labels.command(
    epilog=example("emblem labels export > answers.csv", "emblem labels export --all > answers.jsonl")
)
@click.option("--log", "whole_log", is_flag=True, help="Everything ever said, with skips and undos.")
@whole_home
@repo_option
def export(whole_log: bool, whole_home: bool, repo: str) -> None:
    """Print the answers that stand for this branch's commits, as CSV."""
    from bot.cli.backup import export_everything, export_repository

    if whole_home:
        _refuse_one_repository(repo)
        export_everything()
    else:
        export_repository(repo, whole_log)


def _refuse_one_repository(repo: str) -> None:
    if repo != ".":
        raise EmblemError("a whole home's answers are about all of its repositories, so leave out --repo")


def _explain(project: "Project", sha: str) -> "Explanation":
    from bot.analysis.causes.explain import explain
    from bot.analysis.causes.releases import read_releases
    from bot.analysis.pipeline import retrain

    snapshot = retrain(project)
    return explain(project, snapshot, read_releases(project, snapshot.config), sha)
