"""Which answers belong to a local clone.

Each clone has a row of its own, which holds its caches and the answers given in it. Those answers apply in
every clone that has the same history, wherever it is, so none is ever taken from one clone for another.
"""

import uuid
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import Engine

from bot.git.clone import Clone
from bot.git.identity import authorships, checksums, present_commits
from bot.git.process import text
from bot.store import repositories
from bot.store.answers import Trace, newest_answered, read_log
from bot.store.repositories import CLONE, KnownClone, Repository, clone_key, known_clones

ANSWERS_TRIED = 50  # A shallow clone has no first commit, so it is recognised by answered ones.


def identify_clone(engine: Engine, clone: Clone) -> Repository:
    place, known = clone.common_dir.resolve(), known_clones(engine)
    status = place.stat()
    inode, name = (
        f"{status.st_dev}:{status.st_ino}",
        text(bytes(work_tree(place).absolute())).rpartition("/")[2],
    )
    answered = newest_answered(engine, ANSWERS_TRIED, CLONE)
    anchors = {row.id: [*row.roots, *answered[row.id]] for row in known if row.id in answered}
    present = present_commits(clone, [sha for shas in anchors.values() for sha in shas])
    related = {number for number, shas in anchors.items() if present.intersection(shas)}

    def could_be_own(row: KnownClone) -> bool:
        return row.id in related or row.id not in answered

    here = [row for row in known if row.place == place]
    moved = [row for row in known if row.inode == inode and could_be_own(row) and not row.place.exists()]
    own = next((row for row in here if row.id in related), None) or next(filter(could_be_own, here), None)
    if own is None:  # It is new here, or its whole history has been rewritten.
        related |= _rewritten(engine, clone, [row for row in known if not could_be_own(row)])
        own = next((row for row in [*here, *moved] if could_be_own(row)), None)

    name = name.removesuffix(".git")
    new_key = clone_key(place, uuid.uuid4().hex[:8] if here else "")
    key = own.key if own and own.place == place else new_key
    number = own.id if own else repositories.register(engine, key, name).id
    if own is None or (own.key, own.name, own.inode) != (key, name, inode):
        repositories.update_repository(engine, number, key=key, name=name, inode=inode)
    return Repository(number, key, name, tuple(sorted(related - {number})))


def clones_once_at(engine: Engine, path: Path) -> list[KnownClone]:
    return [row for row in known_clones(engine) if path.resolve() in (row.place, work_tree(row.place))]


def work_tree(git_dir: Path) -> Path:
    return git_dir.parent if git_dir.name == ".git" else git_dir


def _rewritten(engine: Engine, clone: Clone, rows: Sequence[KnownClone]) -> set[int]:
    """The rows whose answered commits are here under other ids, as after `git filter-repo`."""
    if not rows or not (written := authorships(clone)):
        return set()

    def is_copy(sha: str, trace: Trace) -> bool:
        found = checksums(clone, sha)
        return found.holds(trace.edits) if trace.edits else found.lines == trace.lines

    related = set()
    for row in rows:
        traces = [answer.trace for answer in reversed(read_log(engine, row.id))]
        alike = [(sha, trace) for trace in traces if (sha := written.get((trace.authored, trace.subject)))]
        if copy := next((sha for sha, trace in alike[:ANSWERS_TRIED] if is_copy(sha, trace)), None):
            repositories.add_roots(
                engine, row.id, [copy if clone.shallow_boundary() else clone.root() or copy]
            )
            related.add(row.id)
    return related
