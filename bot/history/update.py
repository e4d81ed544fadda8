"""Bringing a repository's scanned history up to date with its clone."""

from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from msgspec import msgpack
from sqlalchemy import Table

from bot.git.clone import Clone
from bot.git.objects import Objects
from bot.history import cache as tables
from bot.history.blame.file_versions import STEP_SHIFT
from bot.history.cache import HistoryCache
from bot.history.conventions import Conventions, fingerprint
from bot.history.history import Finding, History
from bot.history.order import Step, landing_order, main_line, steps_still_valid
from bot.history.people import identify
from bot.history.records import Commit
from bot.history.saved import read_clues, read_history, with_cache
from bot.history.scanner import Scanner
from bot.history.szz.links import link_commits

Progress = Callable[[int, int], None]
STEPS_PER_SAVE = 1000
STEPS_PER_REPORT = 50


def update_history(
    clone: Clone, tip: str, directory: Path, known: History | None = None, progress: Progress | None = None
) -> History:
    """`known` is the history as this process last saw it, which saves reading it again."""
    return with_cache(directory, lambda cache: update_cache(cache, clone, tip, directory, known, progress))


def update_cache(
    cache: HistoryCache,
    clone: Clone,
    tip: str,
    directory: Path,
    known: History | None,
    progress: Progress | None,
) -> History:
    facts = cache.facts()
    old = known if known and known.stamp == facts.get("stamp") else read_history(cache, facts)
    boundary = sorted(clone.shallow_boundary())
    stamp = fingerprint(tip, boundary, cache.version)
    if old.stamp == stamp:
        return old

    with Objects(clone, directory, tip) as objects:
        conventions = Conventions.at(objects, tip)
        basis, ignored = (
            fingerprint(boundary, conventions.linguist, cache.version),
            " ".join(sorted(conventions.ignored)),
        )
        steps = old.steps if basis == facts.get("basis") else []
        parents = {step.sha: [steps[parent].sha for parent in step.parents] for step in steps}
        parents |= objects.parents(tip, steps[-1].sha if steps else None)
        order, line = landing_order(tip, parents), main_line(tip, parents)
        # Listing a revision as ignored changes how it, and so everything after it, is read.
        relisted = conventions.ignored.symmetric_difference(facts.get("ignored", "").split())
        unaffected = list(takewhile(lambda step: step.sha not in relisted, steps))
        steps = steps[: steps_still_valid(unaffected, order, line)]
        kept = _rewind(cache, steps)
        cache.set_facts(stamp="", basis=basis, ignored=ignored)
        conventions.save(cache)

        new = {sha: parents[sha] for sha in order[len(steps) :]}
        steps, commits = _scan(
            Scanner(objects, cache, conventions, steps, old.commits[:kept], new), line, cache, progress
        )
        links = [(finding.suspected, finding.stated) for finding in old.findings[:kept]]
        # A new .mailmap changes who wrote the earlier commits, but not their links.
        mailmap = fingerprint(conventions.mailmap)
        start = len(links) if mailmap == facts.get("mailmap") else 0
        authors = identify(commits[start:], objects, tip, conventions.mailmap)

    links += link_commits(steps, commits, read_clues(cache), len(links))
    added = [Finding(*author, *linked) for author, linked in zip(authors, links[start:], strict=True)]
    findings = old.findings[:start] + added
    cache.truncate(tables.findings, start)
    cache.append(tables.findings, enumerate(map(msgpack.encode, added), start))
    lineage = fingerprint(basis, ignored)
    cache.set_facts(stamp=stamp, lineage=lineage, mailmap=mailmap, shallow=" ".join(boundary))
    cache.save()
    return History(steps, commits, findings, lineage, stamp, bool(boundary))


def _rewind(cache: HistoryCache, steps: list[Step]) -> int:
    """Forgets everything after these steps, and tells how many commits remain."""
    kept = steps[-1].count if steps else 0
    cache.truncate(tables.steps, len(steps))
    for table in (tables.versions, tables.removals):
        cache.truncate(table, len(steps) << STEP_SHIFT)
    for table in (tables.commits, tables.clues, tables.findings):
        cache.truncate(table, kept)
    return kept


def _scan(
    scanner: Scanner, line: set[str], cache: HistoryCache, progress: Progress | None
) -> tuple[list[Step], list[Commit]]:
    rows: dict[Table, list[tuple[int, bytes]]] = {tables.steps: [], tables.commits: [], tables.clues: []}
    total = len(scanner.step_of) - len(scanner.steps)

    def save() -> None:
        for table, pending in rows.items():
            cache.append(table, pending)
            pending.clear()
        for table, store in ((tables.versions, scanner.versions), (tables.removals, scanner.removals)):
            cache.append(table, store.unsaved.values())
            store.unsaved.clear()
        cache.save()

    for done, (step, commit, clues) in enumerate(scanner.scan(line), start=1):
        rows[tables.steps].append((len(scanner.steps) - 1, msgpack.encode(step)))
        if commit is not None:
            rows[tables.commits].append((step.count - 1, msgpack.encode(commit)))
            rows[tables.clues].append((step.count - 1, msgpack.encode(clues)))
        if done % STEPS_PER_SAVE == 0:
            save()
        if progress and done % STEPS_PER_REPORT == 0:
            progress(done, total)
    save()
    return scanner.steps, scanner.commits
