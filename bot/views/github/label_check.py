"""The content of `emblem / label`: one question at a time, and what follows from each fix."""

from collections.abc import Mapping, Sequence

from bot.analysis.causes.explain import Explanation
from bot.project.config import ConfigError
from bot.store.answers import Verdict
from bot.store.posts import Asked
from bot.views.escape import CommitUrl
from bot.views.explain import explanation_markdown
from bot.views.github.checks import Content, check
from bot.views.github.controls import buttons, cause_buttons
from bot.views.github.posts import VERDICT_WORDS, how_to_answer, question_markdown
from bot.views.settings import config_error_note

RULE = "---"
UNDO = "To take an answer back, comment `/emblem undo` on the commit or pull request."
DENY = "Not a fix? Comment `/emblem not-fix` on the commit or pull request."


def label_check(
    entries: Sequence[Asked],
    given: Mapping[str, Verdict],
    fixes: Mapping[str, Explanation],
    commit_url: CommitUrl,
    error: ConfigError | None,
) -> Content:
    """The first question still open, with its buttons: whether each is a fix, then about unsure causes."""
    questions = [entry for entry in entries if not entry.is_known_fix]
    answered = [question.sha for question in questions if question.sha in given]
    shown = {sha: explanation_markdown(fix, commit_url) for sha, fix in fixes.items()}
    if current := next((question for question in questions if question.sha not in given), None):
        count = f" ({len(answered) + 1} of {len(questions)})" if len(questions) > 1 else ""
        asking = config_error_note(error), question_markdown(current, commit_url), how_to_answer(current)
        content = check("neutral", f"Is {_name(current)} a bug fix?{count}", *asking, *_ruled(shown))
        return content | {"actions": buttons(current)}
    for entry in entries:
        if entry.sha in fixes and (cause := fixes[entry.sha].unsure_cause):
            title = f"The bug that {_name(entry)} fixes: did {cause.sha[:7]} cause it?"
            where = "this pull request" if entry.pull else "the fix's commit"
            other = f"If another commit caused it, comment `/emblem caused-by SHA` on {where}."
            content = check("success", title, shown.pop(entry.sha), other, *_ruled(shown))
            return content | {"actions": cause_buttons(entry, cause.sha)}
    said = "\n".join(f"- `{sha[:7]}`: {VERDICT_WORDS[given[sha]]}" for sha in answered if sha not in fixes)
    is_declared = bool(fixes) and all(fix.basis == "declared" for fix in fixes.values()) and not questions
    title = _summary(list(fixes.values())) if is_declared else "Thank you. No more questions"
    other = DENY if is_declared else UNDO
    return check("success", title, *_ruled(shown)[1:], said, other) | {"actions": []}


def _name(entry: Asked) -> str:
    return f"this pull request ({entry.sha[:7]})" if entry.pull else entry.sha[:7]


def _ruled(shown: Mapping[str, str]) -> list[str]:
    return [part for text in shown.values() for part in (RULE, text)]


def _summary(fixes: Sequence[Explanation]) -> str:
    what = "A bug fix" if len(fixes) == 1 else f"{len(fixes)} bug fixes"
    branches = dict.fromkeys(each.name for fix in fixes for each in fix.reach.lacking if each.is_maintained)
    if branches:
        return f"{what}, not yet on {', '.join(branches)}"
    return f"{what}, traced" if any(fix.causes for fix in fixes) else what
