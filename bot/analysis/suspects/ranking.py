"""From a failure to the commits suspected of causing it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bot.analysis.failures.failure import Failure
from bot.analysis.failures.frames import Frame, Role
from bot.analysis.risk.features import shipped_log_odds
from bot.analysis.suspects.evidence import FROM_FAILURE, Located, locate_failure
from bot.analysis.suspects.reasons import Reason, reasons_for
from bot.errors import EmblemError
from bot.history.past import Past, Revision
from bot.history.records import FileKind
from bot.history.szz.candidates import BESIDES, Candidates, Index
from bot.history.szz.clues import Clues
from bot.history.szz.links import YOUNG_HISTORY
from bot.project.config import Ignore
from bot.project.project import Project
from models.introducers.ranker import Weights, shipped_ranker, softmax_by_fix

THIN_BELOW = 0.5  # The likeliest suspect is then more often wrong than right.
LEAST_ODDS_OF_NONE = 0.03  # Even with every commit a candidate, the cause may be the machine or the data.
LEAST_PROBABILITY = 0.005  # Below it, only the first suspect is named.
# The first commit writes most lines of a young project, but nothing worked before it, so it broke nothing.
FIRST_COMMIT_ODDS = 0.1
# The ranker learned that a lately added file is suspicious. In a young history every file is one.
NEW_FILE_ODDS = 0.25
# These multiply with a commit's age rather than add to it.
ON_A_LOG_SCALE = ("near", "nearest", "in_function", "function_lines", "file_lines", "reached_and_recent")
FILES_OF_A_PATH = 5  # A `--path` with so few files also says where the failure is.


class EmptyRange(EmblemError):
    pass


@dataclass(frozen=True)
class Suspect:
    sha: str
    subject: str
    probability: float
    reasons: list[Reason]


@dataclass(frozen=True)
class Suspects:
    good: str | None
    bad: str
    paths: Sequence[str]
    searched: int  # Commits.
    frames: int  # In the text,
    frames_found: int  # and distinct places of theirs in the repository.
    suspects: list[Suspect]
    is_thin: bool


def find_suspects(
    project: Project, failure: Failure, good: str | None, bad: str, paths: Sequence[str], limit: int
) -> Suspects:
    """Ranks the commits of `good..bad` that touch any of the `paths`."""
    bad_sha, good_sha = project.clone.resolve(bad), None if good is None else project.clone.resolve(good)
    paths = [path.replace("\\", "/").removeprefix("./").strip("/") for path in paths]
    paths = [] if {"", "."} & {*paths} else paths

    def work(past: Past) -> Suspects:
        revision = past.at(bad_sha)
        among = _in_range(revision, good_sha, paths)
        if not among.any():
            scope = bad if good is None else f"{good}..{bad}"
            raise EmptyRange(
                f"no commit of {scope} touches {', '.join(paths)}; give paths from the repository's root"
                if paths
                else f"{scope} has no commits; the good revision must be older than the bad one"
            )
        files = [name for name in revision.blobs if _is_under(name, paths)] if paths else []
        named = [Frame(name, 0, "", Role.MENTION) for name in files if len(files) <= FILES_OF_A_PATH]
        index = Index(revision.clues, FROM_FAILURE, None)
        located = locate_failure(replace(failure, files=[*failure.files, *named]), revision, index)
        candidates = candidates_for(located, revision, index, among)
        probability = _probabilities(candidates, among)
        suspects: list[Suspect] = []
        for row in np.argsort(-probability, kind="stable")[:limit].tolist():
            position, chance = int(candidates.introducer[row]), float(probability[row])
            if chance >= LEAST_PROBABILITY or not suspects:
                commit = revision.commits[position]
                suspects.append(
                    Suspect(commit.sha, commit.subject, chance, reasons_for(position, located, revision))
                )
        has_evidence = any(reason.is_evidence for reason in suspects[0].reasons)
        return Suspects(
            good_sha,
            bad_sha,
            paths,
            searched=int(among.sum()),
            frames=sum(map(len, failure.traces)),
            frames_found=sum(place.line is not None for place in located.places),
            suspects=suspects,
            is_thin=suspects[0].probability < THIN_BELOW or not has_evidence,
        )

    return project.look_back(bad_sha, work)


def candidates_for(located: Located, revision: Revision, index: Index, among: np.ndarray) -> Candidates:
    """SZZ's candidates and features, and those that only a failure has. `among` marks at least one commit."""
    count, clues = len(revision.commits), located.clues
    # With a narrow `among`, no tie or overlap need name any of its commits.
    latest = np.setdiff1d(np.flatnonzero(among)[-10:], clues.owners).tolist()
    no_ties = bytes(4 * len(FROM_FAILURE.ties) * len(latest))
    query = Clues([], clues.owners + latest, clues.ties + no_ties, clues.terms, clues.traits)
    found = index.find([query], [count], _promise, among)
    assert found is not None
    commits = [revision.commits[position] for position in found.introducer.tolist()]
    kinds = [{file.kind for file in commit.files} for commit in commits]
    top = next((place for place in located.places if place.line is not None), None)
    constants = {
        "commits_searched": np.log(among.sum()),
        "places": np.log1p(len(located.places)),
        "is_stack": bool(top and top.role == Role.CALL),
        "is_in_test": bool(top and top.is_failing_test),
        "has_no_line": top is None,
    }
    own = (
        {name: np.full(len(commits), value) for name, value in constants.items()}
        | {
            "risk": shipped_log_odds(commits, Ignore()),  # The local model and settings would see the future.
            "alters_product": np.array(
                [any(file.alters_product for file in commit.files) for commit in commits]
            ),
            "touches_tests": np.array([FileKind.TEST in each for each in kinds]),
            "touches_build": np.array([FileKind.BUILD in each for each in kinds]),
            "rank_in_range": np.log(np.cumsum(among[:count][::-1])[::-1][found.introducer]),
        }
    )
    own |= {f"log_{name}": np.log(np.expm1(found.features[name]) + 0.01) for name in ON_A_LOG_SCALE}
    rule = np.log(np.expm1(found.features["near_and_recent"]) + 0.01)  # The best simple ranking.
    own |= {
        "rule": rule,
        "behind_by_rule": rule - rule.max(),
        "first_by_rule": (rule == rule.max()) & (rule > -4),
    }
    # Where no candidate is near, the nearest still has the whole share, which misleads.
    absolute = {name: column for name, column in found.features.items() if not name.endswith("_share")}
    return replace(found, features=absolute | own)


def _probabilities(candidates: Candidates, among: np.ndarray) -> np.ndarray:
    scores = shipped_ranker(Weights.FAILURE).scores(candidates.features).astype(float)
    if among.sum() > 1:
        adds_files = (candidates.features["new_files"] > 0) & (candidates.fix < YOUNG_HISTORY)
        scores += np.log(
            np.select([candidates.introducer == 0, adds_files], [FIRST_COMMIT_ODDS, NEW_FILE_ODDS], 1)
        )
    return softmax_by_fix(scores, np.zeros_like(candidates.fix), odds_of_none(candidates, among))


def odds_of_none(candidates: Candidates, among: np.ndarray) -> float:
    """The share of the searched commits that are no candidates, where the cause may also lie."""
    return max(1 - len(candidates.fix) / int(among.sum()), LEAST_ODDS_OF_NONE)


def _promise(features: Mapping[str, np.ndarray]) -> np.ndarray:
    related = np.sum([column for name, column in features.items() if name not in BESIDES], axis=0)
    return np.sqrt(related) - 0.1 * features["age"]


def _in_range(revision: Revision, good: str | None, paths: Sequence[str]) -> np.ndarray:
    commits = revision.commits
    among = np.ones(len(commits), dtype=bool)
    if good is not None:
        since = revision.past.objects.parents(revision.sha, good)
        among &= [commit.sha in since for commit in commits]
    if paths and commits:
        changes = [file for commit in commits for file in commit.files]
        files = {
            file.file_id for file in changes if _is_under(file.path, paths)
        }  # Under any earlier name too.
        among &= [any(file.file_id in files for file in commit.files) for commit in commits]
    return among


def _is_under(name: str, paths: Sequence[str]) -> bool:
    return any(name == path or name.startswith(path + "/") for path in paths)
