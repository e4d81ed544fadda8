"""The one cache behind every stage of the pipeline: a lazy build graph, as in make.

A stage's stamp is a hash of its inputs' stamps, so staleness is known without loading or running anything.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from bot.history.history import History
from bot.project.model_files import ModelFiles

T = TypeVar("T")


@dataclass(frozen=True)
class Node(Generic[T]):
    """An input or a stage."""

    get: Callable[[], T]
    stamp: str  # Changes whenever the value could.
    basis: str  # The same, except that new commits and new answers leave it alone.


class Earlier(NamedTuple, Generic[T]):
    """What a stage gave last time. The history's first `commits` are still those that it saw."""

    value: T
    commits: int


class _Entry(NamedTuple):
    stamp: str
    basis: str
    commit_ids: np.ndarray | None
    value: Any


class NotReady(Exception):
    """What is stored is missing or out of date, and this reader may not build it."""


def given(value: T) -> Node[T]:
    """A small input, stamped by its content."""
    stamp = _digest([repr(value)])
    return Node(lambda: value, stamp, stamp)


def derived(build: Callable[..., T], *inputs: Node[Any]) -> Node[T]:
    """A step that is quicker to repeat than to store."""
    stamp, basis = _digest([node.stamp for node in inputs]), _digest([node.basis for node in inputs])
    return Node(cache(lambda: build(*(node.get() for node in inputs))), stamp, basis)


class StageCache:
    """Holds each stage's newest value in memory and in a joblib file."""

    def __init__(self, files: ModelFiles, may_build: bool = True) -> None:
        self._files, self._may_build = files, may_build
        self._entries: dict[str, _Entry] = {}

    def stage(self, name: str, build: Callable[..., T], *inputs: Node[Any]) -> Node[T]:
        """Runs `build(*inputs)` again when an input has changed."""
        fresh = derived(build, *inputs)
        return self._stored(name, fresh, lambda _: _Entry(fresh.stamp, fresh.basis, None, fresh.get()))

    def incremental(
        self, name: str, build: Callable[..., T], history: Node[History], *inputs: Node[Any]
    ) -> Node[T]:
        """Runs `build(history, *inputs, earlier)`. `earlier` is None if the basis has changed."""
        arguments = derived(lambda *values: values, history, *inputs)

        def extend(old: _Entry | None) -> _Entry:
            ids, earlier = np.array([commit.sha for commit in history.get().commits], "S12"), None
            if old and old.commit_ids is not None and old.basis == arguments.basis:
                shared = min(len(ids), len(old.commit_ids))
                is_unchanged = np.logical_and.accumulate(ids[:shared] == old.commit_ids[:shared])
                earlier = Earlier(old.value, int(is_unchanged.sum()))
            return _Entry(arguments.stamp, arguments.basis, ids, build(*arguments.get(), earlier))

        return self._stored(name, arguments, extend)

    def discard(self, *names: str) -> None:
        for name in names:
            self._entries.pop(name, None)
            self._files.delete(name)

    def _stored(self, name: str, wanted: Node[Any], build: Callable[[_Entry | None], _Entry]) -> Node[Any]:
        def get() -> Any:
            entry = self._entries.get(name) or self._files.load(name)
            if not self._may_build and name in self._entries and entry.stamp != wanted.stamp:
                entry = self._files.load(name)  # Whoever builds may have been here since.
            if entry is None or entry.stamp != wanted.stamp:
                if not self._may_build:
                    raise NotReady
                entry = build(entry)
                self._files.save(name, entry)
            self._entries[name] = entry
            return entry.value

        return Node(get, wanted.stamp, wanted.basis)


def _digest(parts: list[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()[:16]
