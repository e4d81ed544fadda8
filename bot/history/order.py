"""Landing order: the main line oldest first, each merged branch just before its merge."""

from collections.abc import Container, Mapping, Sequence

from msgspec import Struct

DAY = 86_400


class Step(Struct, array_like=True, gc=False):
    """A commit's place in the graph. Steps number all commits; positions leave out the merges."""

    sha: str
    parents: list[int]
    on_main_line: bool
    date: int  # When it was committed, but no later than the main-line commit that brought it in.
    count: int  # Non-merge commits up to and including this one.
    # Its ancestors are the positions below `forked_at`, and those of its own branch, from `branch_start`.
    forked_at: int
    branch_start: int
    pull_request: int  # The number that its subject gives it, or 0.
    files_seen: int  # File ids handed out so far.
    message: str = ""  # The start of a merge's message. Other commits have theirs in `Commit`.
    too_large: str = ""  # Why its diff was set aside unread, if it was.

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1


def landing_order(tip: str, parents: Mapping[str, Sequence[str]], known: Container[str] = ()) -> list[str]:
    order, seen, stack = [], set(), [(tip, False)]
    while stack:
        sha, is_ready = stack.pop()
        if is_ready:
            order.append(sha)
        elif sha not in seen and sha not in known:
            seen.add(sha)
            stack.append((sha, True))
            stack.extend([(parent, False) for parent in parents[sha][::-1]])
    return order


def main_line(tip: str, parents: Mapping[str, Sequence[str]]) -> set[str]:
    line = {tip}
    while parents[tip]:
        tip = parents[tip][0]
        line.add(tip)
    return line


def steps_still_valid(steps: Sequence[Step], order: Sequence[str], line: Container[str]) -> int:
    """How many scanned steps a fresh scan would repeat exactly. They end on the main line."""
    valid = 0
    for number, (step, sha) in enumerate(zip(steps, order, strict=False), start=1):
        if step.sha != sha or step.on_main_line != (sha in line):
            break
        if step.on_main_line:
            valid = number
    return valid


class FirstParentTree:
    """Tells in constant time whether following first parents from one step reaches another."""

    def __init__(self, parents: Sequence[Sequence[int]]) -> None:
        first_parents = [each[0] if each else -1 for each in parents]  # The roots hang on one extra node.
        self._size = size = [1] * (len(first_parents) + 1)
        for step in reversed(range(len(first_parents))):
            size[first_parents[step]] += size[step]
        self._enter = enter = [0] * len(size)
        next_free = [1] * len(size)
        for step, parent in enumerate(first_parents):
            enter[step] = next_free[parent]
            next_free[parent] += size[step]
            next_free[step] = enter[step] + 1

    def reaches(self, step: int, ancestor: int) -> bool:
        return 0 <= self._enter[step] - self._enter[ancestor] < self._size[ancestor]
