"""What a file is for, going by its path alone. The facts are in paths.toml."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from bot.history.records import FileKind

TABLE = Path(__file__).with_name("paths.toml")
# Below these, a folder's name is a package's and says nothing about what its files are for.
SOURCE_ROOT = re.compile(
    r"/src/\w*[mM]ain/(?:java|kotlin|scala|groovy)/|/app/(?:controllers|models|views|services|jobs)/"
)
VENDOR_FOLDER = re.compile(r"/vendors?/", re.IGNORECASE)
# The layers of an application. A `vendor` inside one, or made of them, is about those who sell things.
LAYER = re.compile(
    r"/(?:api|components?|controllers?|domain|dto|entities|features|handlers|http|internal|migrations|models?"
    r"|modules|pages|routes|screens|services?|templates|views)/",
    re.IGNORECASE,
)
# Libraries in these languages are copied as single files. Any other keeps a folder of its own.
LOOSE_LIBRARY = re.compile(r"\.(?:m?js|s?css|c|cc|cpp|h|hpp|lua|sh|txt|json)$")


class _Section:
    def __init__(self, entries: dict[str, Any]) -> None:
        self.kind = FileKind[entries["kind"].upper()]
        self.top, self.folders, self.packages, self.names, self.endings = (
            frozenset(entries.get(key, "").split())
            for key in ("top", "folders", "packages", "names", "endings")
        )
        self.patterns, self.package_patterns = (
            [re.compile(pattern) for pattern in entries.get(key, ())]
            for key in ("patterns", "package_patterns")
        )


@cache
def _sections() -> list[_Section]:
    return list(map(_Section, tomllib.loads(TABLE.read_text("utf-8"))["section"]))


def kinds_by_path(path: str) -> Iterator[FileKind]:
    """Every kind that the path suggests, the one that decides first."""
    *folders, name = path.lower().split("/")
    endings = [name.rpartition(".")[2], ".".join(name.split(".")[1:][-2:]), name.partition(".")[2]]
    endings = endings if "." in name else []
    path = f"/{path}"
    root = SOURCE_ROOT.search(path)
    above_root = path[: root.start() + 1] if root else path
    packages = folders[: above_root.count("/") - 1]
    if _is_in_vendor_folder(path, len(above_root)):
        yield FileKind.VENDORED
    for section in _sections():
        if (
            name in section.names
            or not section.endings.isdisjoint(endings)
            or not section.top.isdisjoint(folders[:1])
            or not section.folders.isdisjoint(folders)
            or not section.packages.isdisjoint(packages)
            or any(pattern.search(path) for pattern in section.patterns)
            or any(pattern.search(above_root) for pattern in section.package_patterns)
        ):
            yield section.kind


def _is_in_vendor_folder(path: str, end: int) -> bool:
    if not (found := VENDOR_FOLDER.search(path, 0, end)):
        return False
    library, is_folder, _ = path[found.end() :].partition("/")
    if is_folder and "." in library:  # Go's vendor/github.com/.
        return True
    if LAYER.search(path, 0, found.start() + 1) or LAYER.match(path, found.end() - 1):
        return False
    return bool(is_folder or LOOSE_LIBRARY.search(library))
