"""One question at a time, with its diff, and what the last answer revealed."""

from flask import abort, redirect, request, session
from flask.typing import ResponseReturnValue

from bot.analysis.causes.explain import explain
from bot.analysis.labels.questions import questions
from bot.analysis.report.summary import MOST_QUESTIONS
from bot.store.answers import Verdict
from bot.views.explain import explanation_sentences
from bot.views.html.diff import read_diff
from bot.web.pages.site import Opened, current_snapshot, page, repository_url, say_and_wait

VERDICTS = (Verdict.FIX, Verdict.NOT_FIX, Verdict.SKIP, Verdict.UNDO)
REMEMBERED = 10  # Answers that may not be in the snapshot yet, and must not be asked for again.


def show(opened: Opened) -> str:
    snapshot, project = current_snapshot(opened), opened.reader.project
    history, given = snapshot.history, session.get("answered", [])
    again, last = (history.position.get(request.args.get(name, "")) for name in ("again", "after"))
    open_ = [] if snapshot.config.questions.ask == "never" else questions(snapshot, MOST_QUESTIONS)
    open_ = [question for question in open_ if question.sha[:12] not in given]
    if again is not None:
        commit, why = history.commits[again], "Your answer is taken back."
    elif open_:
        commit, why = history.commits[history.position[open_[0].sha]], open_[0].why
    else:
        commit, why = None, ""
    revealed = None
    if last is not None and snapshot.labels.answered[last] and snapshot.labels.is_fix[last]:
        revealed = explain(project, snapshot, opened.reader.releases(snapshot), history.commits[last].sha)
    return page(
        "answer",
        commit=commit,
        why=why,
        files=read_diff(project.clone.show(commit.sha)) if commit else [],
        last=None if last is None else history.commits[last],
        said=request.args.get("said"),
        explained=explanation_sentences(revealed) if revealed else None,
        progress=snapshot.progress.sentence,
    )


def take(opened: Opened) -> ResponseReturnValue:
    sha, word = request.form["sha"], request.form["verdict"]
    if word not in VERDICTS:
        abort(400)
    say_and_wait(opened, sha, Verdict(word))
    others = [each for each in session.get("answered", []) if each != sha[:12]]
    if word == Verdict.UNDO:
        session["answered"] = others
        return redirect(repository_url("repository.question", again=sha), 303)
    session["answered"] = [*others[-REMEMBERED:], sha[:12]]
    return redirect(repository_url("repository.question", after=sha, said=word), 303)
