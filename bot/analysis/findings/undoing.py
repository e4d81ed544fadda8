"""Whether a change undoes an earlier commit: is what it put in gone, and what it took out back?"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from zlib import adler32

from bot.history.effects.digests import BLANK, length, read_digests, restores
from bot.history.records import FileChange

USUAL_LINE = 25  # Characters.
TRIVIAL_LINE = 5  # Such as `}` or `else:`, which turn up anywhere.
TELLING_TEXT = 40  # Less than this comes back by chance.
MOST_OF_SWAP, MOST_OF_HUNK, HALF, QUARTER, TENTH = 0.6, 0.8, 0.5, 0.25, 0.1
FEW_HUNKS = 12
MOST_PLACES = 20  # Of one line, in one change.

Lines = Counter[int]


@dataclass(frozen=True, eq=False)
class Hunk:
    """The lines that a hunk takes out and puts in, without those that it does both to."""

    file: FileChange
    removed: Lines
    added: Lines
    start_line: int | None = None
    end_line: int | None = None
    function: int = BLANK
    recurs: bool = False
    declares: bool = False
    imports: bool = False
    size: float = 0  # In characters.


@dataclass(frozen=True)
class Undoing:
    share: float  # Of the earlier commit.
    place: Hunk
    takes_out: bool
    puts_back: bool


class Patch:
    """The hunks of a change's product files."""

    def __init__(self, files: Iterable[FileChange]) -> None:
        self.hunks = [hunk for file in files for hunk in _hunks(file) if hunk.removed or hunk.added]
        self.size = sum(hunk.size for hunk in self.hunks)
        self.removing: defaultdict[int, list[Hunk]] = defaultdict(list)
        self.adding: defaultdict[int, list[Hunk]] = defaultdict(list)
        # The hunks of each file in which blame gives a changed line to a commit, by that commit's position.
        self.rewriting: defaultdict[int, list[Hunk]] = defaultdict(list)
        self._in_file: dict[int, list[Hunk]] = {}
        for file, hunks in groupby(self.hunks, lambda hunk: hunk.file):
            in_file = self._in_file[file.file_id] = list(hunks)
            for position in file.rewritten:
                self.rewriting[position] += in_file
        for hunk in self.hunks:
            for line in hunk.removed:
                self.removing[line].append(hunk)
            for line in hunk.added:
                self.adding[line].append(hunk)
        self._new_lines = [line for line in self.adding if line not in self.removing and is_telling(line)]

    def undoing(self, earlier: "Patch", position: int) -> Undoing | None:
        """It counts if it is half of the earlier commit or, of a small one, a clear part."""
        owned = set(self.rewriting.get(position, ()))
        undone = [(hunk, at) for hunk in earlier.hunks if (at := self._reverse_of(hunk, earlier, owned))]
        if not undone:
            return self._only_deletes_from(earlier, owned)
        size = sum(hunk.size for hunk, _ in undone)
        share, is_most_of_change = size / (earlier.size or 1), size >= HALF * self.size
        is_swapped = any(
            hunk.added and hunk.removed and (hunk.added, hunk.removed) == (at.removed, at.added)
            for hunk, at in undone
        )
        if all(at.declares for _, at in undone):  # An import or a helper goes when nothing uses it any more.
            counts = share >= MOST_OF_HUNK
        elif owned and len(earlier.hunks) <= FEW_HUNKS:
            counts = share >= (TENTH if is_most_of_change else QUARTER if is_swapped else HALF)
        else:
            counts = share >= HALF and bool(owned or is_most_of_change or size >= TELLING_TEXT)
        if not counts:
            return None
        place = max(undone, key=lambda pair: (not pair[1].declares, pair[0].size))[1]
        return Undoing(share, place, any(h.added for h, _ in undone), any(h.removed for h, _ in undone))

    def _only_deletes_from(self, earlier: "Patch", owned: set[Hunk]) -> Undoing | None:
        """The whole change is the deletion of some lines that the earlier commit added."""
        is_part = not self.adding and len(owned) == len(self.hunks) and self.size >= QUARTER * earlier.size
        if is_part and all(not hunk.declares and not _besides(hunk, earlier)[0] for hunk in self.hunks):
            added = [
                hunk for line in self.removing for hunk in earlier.adding.get(line, ()) if is_telling(line)
            ]
            if added and not any(hunk.removed for hunk in added):
                return Undoing(min(self.size / earlier.size, HALF), self.hunks[0], True, False)
        return None

    def _reverse_of(self, hunk: Hunk, earlier: "Patch", owned: set[Hunk]) -> Hunk | None:
        """The hunk of this change that takes back one of the earlier commit's."""
        out, out_share = _closest(hunk, hunk.added, self.removing, lambda each: each.removed, owned)
        back, back_share = _closest(hunk, hunk.removed, self.adding, lambda each: each.added, owned)
        moved = [line for line in hunk.added if line in self.adding and line not in earlier.removing]
        if sum(map(length, filter(is_telling, moved))) > HALF * _size(hunk.added):
            return None
        in_file = self._in_file.get(hunk.file.file_id)
        if in_file and restores(in_file[0].file.digests, hunk.file.digests):
            # Git can show one swap of lines in two ways, so the hunks need not mirror each other.
            return self._unless_rewritten(back or out or in_file[0], earlier)
        if hunk.added and hunk.removed:
            if not (out and back and out.file is back.file):
                return None
            is_reversed = min(out_share, back_share) >= MOST_OF_SWAP
            return back if is_reversed and _besides(back, earlier)[1] <= 2 * _count(hunk) else None
        place = out or back
        if (
            not place
            or (out and out not in owned and not _is_move(hunk, earlier))
            or max(out_share, back_share) < MOST_OF_HUNK
        ):
            return None
        # Lines that go with the code around them, or give way to other code, are rewritten and not undone.
        removed, added = _besides(place, earlier)
        if max(removed, added) > max(_count(hunk) // 2, 1) or (added > removed if out else removed > added):
            return None
        return self._unless_rewritten(place, earlier)

    def _unless_rewritten(self, place: Hunk, earlier: "Patch") -> Hunk | None:
        """Its names recur in new code, so the lines may live on there in another form."""
        is_rewritten = place.recurs and any(line not in earlier.removing for line in self._new_lines)
        return None if is_rewritten else place


def _closest(
    hunk: Hunk, lines: Lines, places: dict[int, list[Hunk]], side: Callable[[Hunk], Lines], owned: set[Hunk]
) -> tuple[Hunk | None, float]:
    """The hunk among `places` that has most of `lines`, and the share of them that all such hunks have."""
    found = {place: None for line in _telling(lines) for place in places.get(line, ())[:MOST_PLACES]}
    near = [place for place in found if place.file.file_id == hunk.file.file_id or place.file.status == "A"]
    # Blame follows code to another function or file. Without it, equal lines elsewhere are a coincidence.
    near = [each for each in near if each.function == hunk.function] or [
        each for each in found if each in owned
    ]
    if not near:
        return None, 0
    shared = [lines & side(place) for place in near]
    best = max(range(len(near)), key=lambda i: (_size(shared[i]), -near[i].size))
    return near[best], _size(lines & sum(shared, Lines())) / _size(lines)


def _is_move(hunk: Hunk, earlier: Patch) -> bool:
    """Whether the earlier commit only moved these lines here, or they are a whole file: blame cannot tell."""
    return hunk.file.status == "A" or any(line in earlier.removing for line in hunk.added)


def _besides(hunk: Hunk, earlier: Patch) -> tuple[int, int]:
    """How many lines the hunk removes, and adds, that do not reverse the earlier commit."""
    return (
        sum(n for line, n in hunk.removed.items() if line not in earlier.adding and is_telling(line)),
        sum(n for line, n in hunk.added.items() if line not in earlier.removing and is_telling(line)),
    )


def _hunks(file: FileChange) -> Iterator[Hunk]:
    if file.status in "AD":  # Its path stands for its lines.
        whole = Lines([adler32(file.path.encode())])
        size: float = USUAL_LINE * (file.code_added + file.code_deleted)
        yield Hunk(
            file, *((Lines(), whole) if file.status == "A" else (whole, Lines())), declares=True, size=size
        )
    for digest in read_digests(file.digests):
        old, new = Lines(digest.old), Lines(digest.new)
        del old[BLANK], new[BLANK]
        removed, added = (old, new) if old.keys().isdisjoint(new) else (old - new, new - old)
        size = USUAL_LINE * digest.long_by or _size(removed) + _size(added)
        yield Hunk(
            file,
            removed,
            added,
            *digest.lines,
            digest.function,
            digest.recurs,
            digest.declares,
            digest.imports,
            size,
        )


def is_telling(line: int) -> bool:
    return length(line) > TRIVIAL_LINE


def _telling(lines: Lines) -> list[int]:
    return list(filter(is_telling, lines)) or list(lines)


def _size(lines: Lines) -> float:
    return sum(length(line) * count for line, count in lines.items())


def _count(hunk: Hunk) -> int:
    return hunk.added.total() + hunk.removed.total()
