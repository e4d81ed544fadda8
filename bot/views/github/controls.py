"""The buttons and tick boxes that people answer with: how each is written, and read back."""

import re

from bot.store.answers import Verdict
from bot.store.posts import Asked

REPORT_MARKER = "<!-- emblem:report -->"
BUTTONS = {
    "fix": (Verdict.FIX, "Bug fix", "It mends wrong behaviour"),
    "not": (Verdict.NOT_FIX, "Not a fix", "A feature, clean-up or anything else"),
    "skip": (Verdict.SKIP, "Skip", "Not sure; do not ask about it again"),
}
BUTTON = re.compile(r"(pr-)?(fix|not|skip):([0-9a-f]{12})")
BOX_TEXTS = {Verdict.FIX: "is a bug fix", Verdict.NOT_FIX: "is not a fix"}
# Quoted text never starts a line, so it cannot match.
BOX = re.compile(
    r"^- \[([ xX])\] `[0-9a-f]{7}` [a-z ]+ <!-- emblem:(fix|not-fix):([0-9a-f]{40,64}) -->", re.M
)


def buttons(question: Asked) -> list[dict[str, str]]:
    """Each names its commit, so a double or late click cannot answer the next question."""
    scope = "pr-" if question.pull else ""
    return [
        {"label": label, "description": description, "identifier": f"{scope}{word}:{question.sha[:12]}"}
        for word, (_, label, description) in BUTTONS.items()
    ]


def read_button(identifier: str) -> tuple[Verdict, str, bool] | None:
    """The verdict, the start of the SHA, and whether it is about a pull request."""
    match = BUTTON.fullmatch(identifier)
    return (BUTTONS[match[2]][0], match[3], bool(match[1])) if match else None


def tick_boxes(sha: str, given: Verdict | None) -> list[str]:
    """Both boxes; or once answered the ticked one, which can be unticked."""
    return [
        f"- [{'x' if given == verdict else ' '}] `{sha[:7]}` {text} <!-- emblem:{verdict}:{sha} -->"
        for verdict, text in BOX_TEXTS.items()
        if given == verdict or given not in BOX_TEXTS
    ]


def changed_ticks(before: str, after: str) -> dict[str, Verdict]:
    """What one edit says. Boxes that it left as they were are somebody else's doing."""
    old, new = _boxes(before), _boxes(after)
    ticked = [box for box, is_ticked in new.items() if is_ticked and not old.get(box)]
    if len(ticked) > 1:
        # A page from before a refresh brings back old boxes, and one of several may not be this person's.
        ticked = [box for box in ticked if box in old]
    verdicts = {
        sha: Verdict.UNDO for (sha, said), is_ticked in new.items() if old.get((sha, said)) and not is_ticked
    }
    for sha, verdict in ticked:
        if sum(sha == other for other, _ in ticked) == 1:
            verdicts[sha] = verdict
    return verdicts


def _boxes(body: str) -> dict[tuple[str, Verdict], bool]:
    return {(sha, Verdict(verdict)): mark != " " for mark, verdict, sha in BOX.findall(body)}
