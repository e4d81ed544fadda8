"""A repository's release tags and release branches, and which commits each of them has."""

import re
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import NamedTuple

import msgspec

from bot.git.refs import Ref, SideCommit, list_refs, side_commits
from bot.history.history import History
from bot.history.order import DAY
from bot.project.config import RepoConfig
from bot.project.project import Project
from bot.project.stages import given

VERSION_TAG = re.compile(r"\d[._-]\d|(?:^|[/_-])(?:v|r|rel(?:ease)?[/_-]?)\d|^\d+$", re.IGNORECASE)
PRERELEASE = re.compile(
    r"(?<![a-z])(?:alpha|beta|rc|pre(?:view)?|dev|nightly|snapshot|canary|[abm]\d)", re.IGNORECASE
)
_WORD = r"(?:releases?|rel|stable|maint(?:enance)?|support|lts)"
_VERSION = r"v?\d+(?:[._-](?:\d+|[xy]))*"
RELEASE_BRANCH = re.compile(
    rf"(?:old)?stable|release|maint(?:enance)?|lts|(?:releases?|stable|maint|support)/[^/]+"
    rf"|(?:{_WORD}|branch|version|series)[/_-]?{_VERSION}(?:[/_-]{_WORD})?"
    rf"|(?:[a-z]+-)?{_VERSION}[/_.-](?:{_WORD}|branch)"
    rf"|v\d+|v?\d+(?:\.(?:\d+|[xy]))+|[a-z]+-\d+\.\d+\.[xy]",
    re.IGNORECASE,
)
MAINTAINED_FOR = 365 * DAY  # After a branch's last commit.
NEWEST_LINES = 3  # Some keep a branch for every release, so older ones count only if they get backports.


class Branch(NamedTuple):
    name: str
    is_maintained: bool


@dataclass(frozen=True)
class Releases:
    tags: list[Ref]  # Earliest first, by short name.
    branches: list[Branch]  # Highest version first.
    side: list[SideCommit]  # What they have and the analysed branch lacks.
    # By commit id.
    first_tag: dict[str, int]  # The earliest tag that has it, or `len(tags)`.
    on_branches: dict[str, int]  # A bit for each branch that has it.
    newest: Ref | None  # The release that has most of the analysed branch; a prerelease only if all are.

    def named(self, bits: int) -> list[Branch]:
        return [branch for index, branch in enumerate(self.branches) if bits >> index & 1]


def read_releases(project: Project, config: RepoConfig) -> Releases:
    """One git lists the refs. Their commits are read again only when one of them has moved."""
    history, refs = project.history, list_refs(project.clone)
    step_of = {step.sha: index for index, step in enumerate(history.steps)}
    tags, heads = _release_tags(refs, step_of), _release_heads(refs, config)
    if not (tags or heads):
        return Releases([], [], [], {}, {}, None)
    side = _side_commits(project, sorted({ref.sha for ref in [*tags, *heads]}), step_of)
    last_commit = {ref.name: ref.date for ref in sorted(heads, key=lambda ref: ref.date)}
    names = sorted(last_commit, key=lambda name: (_numbers(name) or [10**9], name), reverse=True)

    first_tag = dict.fromkeys([*step_of, *(commit.sha for commit in side)], len(tags))
    on_branches = dict.fromkeys(first_tag, 0)
    first_tag |= {tags[rank].sha: rank for rank in reversed(range(len(tags)))}
    for ref in heads:
        on_branches[ref.sha] |= 1 << names.index(ref.name)
    for sha, parents in _children_first(history, side):
        rank, bits = first_tag[sha], on_branches[sha]
        for parent in parents:
            on_branches[parent] |= bits
            if rank < first_tag[parent]:
                first_tag[parent] = rank
    since = history.commits[-1].clock - MAINTAINED_FOR
    backported_to = reduce(or_, (on_branches[commit.sha] for commit in side if commit.date > since), 0)
    branches = [
        Branch(name, last_commit[name] > since and (rank < NEWEST_LINES or bool(backported_to >> rank & 1)))
        for rank, name in enumerate(names)
    ]
    return Releases(tags, branches, side, first_tag, on_branches, _newest(tags, side, step_of))


def _release_tags(refs: list[Ref], step_of: dict[str, int]) -> list[Ref]:
    """Those named like versions or, where none is, all."""
    tags = [
        ref._replace(name=name) for ref in refs if (name := ref.name.removeprefix("refs/tags/")) != ref.name
    ]
    tags = [tag for tag in tags if VERSION_TAG.search(tag.name)] or tags
    return sorted(tags, key=lambda t: (t.date, step_of.get(t.sha, 0), _is_prerelease(t), _numbers(t.name)))


def _release_heads(refs: list[Ref], config: RepoConfig) -> list[Ref]:
    """A local branch and its remote's go by one name, and have what either has."""
    named = (ref._replace(name=re.sub("^refs/(heads|remotes/[^/]+)/", "", ref.name)) for ref in refs)
    return [
        ref
        for ref in named
        if not ref.name.startswith("refs/")
        and (RELEASE_BRANCH.fullmatch(ref.name) or ref.name in config.branches)
    ]


def _side_commits(project: Project, heads: list[str], step_of: dict[str, int]) -> list[SideCommit]:
    def read(_: list[str]) -> bytes:
        return msgspec.msgpack.encode(side_commits(project.clone, heads, project.history.tip))

    def load() -> list[SideCommit]:
        stored = project.stages.stage("side_commits", read, given(heads)).get()
        return [
            each for each in msgspec.msgpack.decode(stored, type=list[SideCommit]) if each.sha not in step_of
        ]

    side = load()
    reached = {*heads, *(parent for commit in side for parent in commit.parents)}
    if not reached - {commit.sha for commit in side} <= step_of.keys():  # The analysed branch has lost some.
        project.stages.discard("side_commits")
        side = load()
    known = {commit.sha for commit in side}
    for commit in side:
        commit.parents = [parent for parent in commit.parents if parent in known or parent in step_of]
    return side


def _children_first(history: History, side: list[SideCommit]) -> list[tuple[str, list[str]]]:
    steps = history.steps
    own = [(step.sha, [steps[parent].sha for parent in step.parents]) for step in reversed(steps)]
    return [(commit.sha, commit.parents) for commit in side] + own


def _newest(tags: list[Ref], side: list[SideCommit], step_of: dict[str, int]) -> Ref | None:
    reach = dict(step_of)
    for commit in reversed(side):
        reach[commit.sha] = max((reach[parent] for parent in commit.parents), default=-1)
    return max(reversed(tags), key=lambda tag: (not _is_prerelease(tag), reach[tag.sha]), default=None)


def _is_prerelease(tag: Ref) -> bool:
    return bool(PRERELEASE.search(re.sub(r"^\D*", "", tag.name)))


def _numbers(name: str) -> list[int]:
    return [int(digits[:12]) for digits in re.findall(r"\d+", name)]
