"""The buttons and tick boxes that people answer with: how each is written, and read back."""

import re
from collections import Counter

from bot.store.answers import Verdict
from bot.store.posts import Asked
from bot.views.escape import CommitUrl, commit_link

REPORT_MARKER = "<!-- emblem:report -->"
BUTTONS = {
    "fix": (Verdict.FIX, "Bug fix", "It mends wrong behaviour"),
    "not": (Verdict.NOT_FIX, "Not a fix", "A feature, clean-up or anything else"),
    "skip": (Verdict.SKIP, "Skip", "Not sure; do not ask about it again"),
}
BUTTON = re.compile(r"(pr-)?(fix|not|skip):([0-9a-f]{12})")
CAUSE_BUTTONS = {
    "r": (Verdict.CAUSE, "Right", "That commit caused the bug"),
    "w": (Verdict.WRONG_CAUSE, "Wrong", "That commit did not cause it"),
    "s": (Verdict.SKIP_CAUSE, "Skip", "Not sure; do not ask about it again"),
}
CAUSE_BUTTON = re.compile(r"([rws])([pc]):([0-9a-f]{8}):([0-9a-f]{8})")  # GitHub allows 20 characters.
BOX_TEXTS = {Verdict.FIX: "is a bug fix", Verdict.NOT_FIX: "is not a fix"}
# Quoted text never starts a line, so it cannot match.
BOX = re.compile(
    r"^- \[([ xX])\] `[0-9a-f]{7}` [a-z ]+ <!-- emblem:(fix|not-fix):([0-9a-f]{40,64}) -->", re.M
)
# The mark follows the commit's id directly, so that nothing quoted later in the line can stand in for it.
CHECKED_BOX = re.compile(
    r"^- \[([ xX])\] (?:`[0-9a-f]{7}`|\[`[0-9a-f]{7}`\]\(\S+\)) <!-- emblem:checked:([0-9a-f]{40,64}) -->",
    re.M,
)


def buttons(question: Asked) -> list[dict[str, str]]:
    """Each names its commit, so a double or late click cannot answer the next question."""
    scope = "pr-" if question.pull else ""
    return [
        {"label": label, "description": description, "identifier": f"{scope}{word}:{question.sha[:12]}"}
        for word, (_, label, description) in BUTTONS.items()
    ]


def cause_buttons(fix: Asked, cause_sha: str) -> list[dict[str, str]]:
    about = f"{'p' if fix.pull else 'c'}:{fix.sha[:8]}:{cause_sha[:8]}"
    return [
        {"label": label, "description": description, "identifier": letter + about}
        for letter, (_, label, description) in CAUSE_BUTTONS.items()
    ]


def read_button(identifier: str) -> tuple[Verdict, str, bool, str] | None:
    """The verdict, the start of the SHA, whether it is about a pull request, and the start of any cause."""
    if match := CAUSE_BUTTON.fullmatch(identifier):
        return CAUSE_BUTTONS[match[1]][0], match[3], match[2] == "p", match[4]
    match = BUTTON.fullmatch(identifier)
    return (BUTTONS[match[2]][0], match[3], bool(match[1]), "") if match else None


def checked_box(sha: str, is_checked: bool, commit_url: CommitUrl) -> str:
    """The start of a listed commit's line: its tick box and its id. Anything may follow after a space."""
    return f"- [{'x' if is_checked else ' '}] {commit_link(sha, commit_url)} <!-- emblem:checked:{sha} -->"


def changed_marks(before: str, after: str) -> dict[str, Verdict]:
    """The boxes that one edit ticked or unticked. A commit may be listed twice."""
    old, new = (
        Counter(sha for mark, sha in CHECKED_BOX.findall(body) if mark != " ") for body in (before, after)
    )
    listed = {sha for _, sha in CHECKED_BOX.findall(before)} & {sha for _, sha in CHECKED_BOX.findall(after)}
    if ticked := [sha for sha in sorted(listed) if new[sha] > old[sha]]:
        # A click on a stale page also clears the boxes that others have ticked since.
        return dict.fromkeys(ticked, Verdict.CHECKED)
    return {sha: Verdict.UNCHECKED for sha in sorted(listed) if new[sha] < old[sha]}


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
