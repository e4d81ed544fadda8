"""The files at a repository's tip that say how to read its history."""

import hashlib
import re
from contextlib import suppress

from msgspec import Struct, json

from bot.git.limits import ChangeTooLarge
from bot.git.objects import Objects
from bot.git.process import text
from bot.history.cache import HistoryCache
from bot.history.file_kinds import linguist_rules
from bot.history.records import FileKind

TREE_ENTRY = re.compile(
    rb" blob (\w+)\t((?:[^\0]*/)?\.gitattributes|\.mailmap|\.git-blame-ignore-revs)\0",
)
MOST_FILES = 2000  # Those nearest the top.


class Conventions(Struct, frozen=True):
    ignored: frozenset[str]
    linguist: list[tuple[str, str, FileKind, bool]]
    mailmap: str

    @classmethod
    def at(cls, objects: Objects, tip: str) -> "Conventions":
        entries = sorted(objects.find_in_tree(tip, TREE_ENTRY), key=lambda entry: entry[1].count(b"/"))
        files = {}
        for blob, path in entries[:MOST_FILES]:
            with suppress(ChangeTooLarge):
                files[text(path)] = text(objects.content(blob))
        ignored = re.findall(r"\b[0-9a-f]{40,64}\b", _uncommented(files.pop(".git-blame-ignore-revs", "")))
        mailmap = files.pop(".mailmap", "")
        return cls(frozenset(ignored), linguist_rules(files), mailmap)

    @classmethod
    def saved(cls, cache: HistoryCache) -> "Conventions":
        """Those of the last scan, which spares listing the whole tree."""
        return json.decode(cache.facts()["conventions"], type=cls)

    def save(self, cache: HistoryCache) -> None:
        cache.set_facts(conventions=json.encode(self).decode())


def _uncommented(content: str) -> str:
    return re.sub("#.*", "", content).lower()


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
