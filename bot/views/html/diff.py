"""A unified diff as numbered lines, for a page."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.analysis.findings.finding import Finding
from bot.git.patch import unquoted_path

MOST_LINES = 3000
LONGEST_LINE = 400
_HUNK = re.compile(r"@@ -\d+(?:,\d+)? \+(\d+)")
_KINDS = {"+": "added", "-": "deleted", " ": "same"}


class Line(NamedTuple):
    kind: str  # added, deleted, same or hunk.
    number: int  # In the new file. A deleted line has that of the line after it.
    text: str  # With its sign.


@dataclass
class FileLines:
    path: str
    lines: list[Line] = field(default_factory=list)
    note: str = ""  # Why there are no lines, or not all.

    def notes(self, findings: Iterable[Finding]) -> dict[int, list[Finding]]:
        """This file's findings, by the index of the first changed line that each is about."""
        notes: dict[int, list[Finding]] = {}
        for finding in findings:
            if finding.path == self.path:
                changed = (n for n, line in enumerate(self.lines) if line.kind in ("added", "deleted"))
                at = next((n for n in changed if self.lines[n].number >= (finding.start_line or 0)), 0)
                notes.setdefault(at, []).append(finding)
        return notes


def read_diff(patch: str) -> list[FileLines]:
    """Lines past MOST_LINES are left out, but every file is named."""
    files, room = [], MOST_LINES
    for section in f"\n{patch}".split("\ndiff --git ")[1:]:
        header, _, body = section.partition("\n@@ ")
        file, number = FileLines(_path(header)), 0
        lines = f"@@ {body}".removesuffix("\n").split("\n", room) if body else []
        for line in lines[:room]:
            if hunk := _HUNK.match(line):
                number = int(hunk[1])
                file.lines.append(Line("hunk", number, line[:LONGEST_LINE]))
            elif kind := _KINDS.get(line[:1]):
                file.lines.append(Line(kind, number, line[:LONGEST_LINE].expandtabs(4)))
                number += kind != "deleted"
        if len(lines) > room:
            file.note = "The rest is too long to show here."
        elif not lines:
            file.note = "A binary file." if "\nBinary files " in header else "No line changes."
        room = max(room - len(lines), 0)
        files.append(file)
    return files


def _path(header: str) -> str:
    if renamed := re.search("^rename to (.*)", header, re.MULTILINE):
        return unquoted_path(renamed[1].encode())
    # Otherwise the first line has one path twice, as "a/PATH b/PATH".
    both = header.partition("\n")[0]
    return unquoted_path(both[len(both) // 2 + 1 :].encode()).removeprefix("b/")
