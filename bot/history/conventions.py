"""The files at a repository's tip that say how to read its history."""

import hashlib
import re
from dataclasses import dataclass

from bot.git.objects import Objects
from bot.git.process import text
from bot.history.file_kinds import linguist_rules
from bot.history.records import FileKind

TREE_ENTRY = re.compile(
    rb" blob (\w+)\t((?:[^\0]*/)?\.gitattributes|\.mailmap|\.git-blame-ignore-revs)\0",
)


@dataclass(frozen=True)
class Conventions:
    ignored: frozenset[str]
    linguist: list[tuple[str, str, FileKind, bool]]
    mailmap: str

    @classmethod
    def at(cls, objects: Objects, tip: str) -> "Conventions":
        entries = objects.find_in_tree(tip, TREE_ENTRY)
        files = {text(path): text(objects.content(blob)) for blob, path in entries}
        ignored = re.findall(r"\b[0-9a-f]{40,64}\b", _uncommented(files.pop(".git-blame-ignore-revs", "")))
        mailmap = files.pop(".mailmap", "")
        return cls(frozenset(ignored), linguist_rules(files), mailmap)


def _uncommented(content: str) -> str:
    return re.sub("#.*", "", content).lower()


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
