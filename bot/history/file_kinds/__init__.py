"""What a file is for, from its path and the repository's `linguist-*` attributes."""

import re
from collections.abc import Mapping
from posixpath import dirname

from bot.history.file_kinds.paths import kinds_by_path
from bot.history.records import FileKind

ATTRIBUTES = {
    "linguist-vendored": FileKind.VENDORED,
    "linguist-generated": FileKind.GENERATED,
    "linguist-documentation": FileKind.DOCUMENTATION,
}


def linguist_rules(attribute_files: Mapping[str, str]) -> list[tuple[str, str, FileKind, bool]]:
    """(folder, pattern, kind, is set) from each .gitattributes file, the ones that win last."""
    rules = []
    for path in sorted(attribute_files, key=lambda path: path.count("/")):
        for line in attribute_files[path].splitlines():
            pattern, *attributes = line.split() or ["#"]
            for attribute in [] if pattern.startswith(("#", "!")) else attributes:
                name, _, value = attribute.partition("=")
                if (kind := ATTRIBUTES.get(name.lstrip("-!"))) is not None:
                    rules.append((dirname(path), pattern, kind, name in ATTRIBUTES and value != "false"))
    return rules


class FileKinds:
    def __init__(self, rules: list[tuple[str, str, FileKind, bool]]) -> None:
        self._known: dict[tuple[str, bool], FileKind] = {}
        self._rules = []
        for folder, pattern, kind, is_set in rules:
            from pathspec import GitIgnoreSpec

            try:
                self._rules.append(
                    (folder and folder + "/", GitIgnoreSpec.from_lines([pattern]), kind, is_set)
                )
            except (ValueError, re.error):
                continue  # Git too passes over a pattern that it cannot read.

    def of(self, path: str, is_generated: bool) -> FileKind:
        """`is_generated` tells whether the file says so itself."""
        if (path, is_generated) not in self._known:
            self._known[path, is_generated] = self._classify(path, is_generated)
        return self._known[path, is_generated]

    def _classify(self, path: str, is_generated: bool) -> FileKind:
        declared = {
            kind: is_set
            for folder, pattern, kind, is_set in self._rules
            if path.startswith(folder) and pattern.match_file(path.removeprefix(folder))
        }
        if is_generated:
            declared.setdefault(FileKind.GENERATED, True)
        for kind, is_set in declared.items():
            if is_set:
                return kind
        matching = (kind for kind in kinds_by_path(path) if kind not in declared)
        return next(matching, FileKind.PRODUCTION)
