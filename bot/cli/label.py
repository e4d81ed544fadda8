"""emblem label"""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from bot.cli.common import example, open_project, repo_option, write_output

if TYPE_CHECKING:
    from bot.analysis.session import Session
    from bot.project.project import Project

KEYS = "[f] fix  [n] not a fix  [s] skip  [u] undo  [d] diff  [q] quit"
VERDICTS = {"f": "fix", "y": "fix", "n": "not-fix", "s": "skip"}
CONFIRMATIONS = {"fix": "Saved: a fix.", "not-fix": "Saved: not a fix.", "skip": "Skipped."}


@click.command(epilog=example("emblem label --repo ~/src/project"))
@repo_option
@click.option(
    "--method",
    type=click.Choice(["default", "paper"]),
    default="default",
    show_default=True,
    help="What chooses the questions. The paper's learner needs hundreds of answers.",
)
@click.option("--keep-going", is_flag=True, help="Go on asking after answers have stopped moving the model.")
def label(repo: str, method: str, keep_going: bool) -> None:
    """Say which commits are bug fixes, with one key each.

    Each answer is saved at once, so you can stop whenever you like.
    """
    from bot.analysis.answers.recording import local_user
    from bot.analysis.session import PaperSession, Session
    from bot.cli.keys import key_presses

    project = open_project(repo)
    session = (PaperSession if method == "paper" else Session)(project, local_user(project), keep_going)
    with key_presses() as keys, suppress(KeyboardInterrupt):
        _ask(project, session, keys)
    write_output(f"\n{click.wrap_text(session.snapshot.progress.sentence)}")


def _ask(project: "Project", session: "Session", keys: Iterator[str]) -> None:
    from bot.store.answers import Verdict
    from bot.views.questions import question_card, session_status

    question = session.next_question()
    while question:
        status = session_status(len(session.snapshot.labels.answers), session.found_share())
        write_output(f"\n{status}\n{question_card(question)}\n{KEYS}")
        key = next((key for key in map(str.lower, keys) if key in "".join(VERDICTS) + "udq"), "q")
        if key == "q":
            return
        if key == "d":
            _show_diff(project, question.sha)
        elif key == "u":
            write_output("Undone." if session.given else "Nothing to undo.")
            question = session.undo() if session.given else question
        else:
            session.answer(question, Verdict(VERDICTS[key]))
            write_output(CONFIRMATIONS[VERDICTS[key]])
            if VERDICTS[key] == "fix":
                _pay_back(project, session, question.sha)
            question = session.next_question()
    write_output(f"\n{session.farewell}")


def _pay_back(project: "Project", session: "Session", sha: str) -> None:
    from bot.analysis.causes.explain import explain
    from bot.analysis.causes.releases import read_releases
    from bot.views.explain import payback_text

    releases = read_releases(project, session.snapshot.config)
    write_output(payback_text(explain(project, session.snapshot, releases, sha)))


def _show_diff(project: "Project", sha: str) -> None:
    from bot.views.questions import diff_text

    text = diff_text(project.clone.show(sha))
    if text.count("\n") < shutil.get_terminal_size().lines:
        write_output(text)
    else:
        click.echo_via_pager(text)
