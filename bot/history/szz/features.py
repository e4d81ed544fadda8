"""What the ranker is told about each candidate, alone and beside the others of the same fix or failure."""

from collections.abc import Mapping, Sequence

import numpy as np

from bot.history.szz.clues import Clues, Trait


def traits_of(clues: Sequence[Clues]) -> np.ndarray:
    """A row for each Trait."""
    return np.frombuffer(b"".join([each.traits for each in clues])).reshape(-1, len(Trait)).T.copy()


def terms_of(clues: Sequence[Clues]) -> list[Sequence[bytes]]:
    """A row for each Term."""
    return list(zip(*[each.terms for each in clues], strict=True))


def describe(
    fix: np.ndarray,
    introducer: np.ndarray,
    amounts: Mapping[str, np.ndarray],
    traits: tuple[np.ndarray, np.ndarray],
    rewrites: tuple[np.ndarray, np.ndarray],
    telling: Sequence[str],
) -> dict[str, np.ndarray]:
    """`rewrites` tells how many commits have changed the candidate's lines since, and which did last."""
    _, starts, group = np.unique(fix, return_index=True, return_inverse=True)
    last_row = np.append(starts[1:], len(fix))[group] - 1

    def largest(values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, starts)[group]

    features = {}
    for name, amount in amounts.items():
        amount = amount.astype(np.float32)
        features[name] = np.log1p(amount)
        features[f"{name}_share"] = amount / np.maximum(largest(amount), 1e-9)
    for name in telling:
        has = amounts[name] > 0
        so_far = np.cumsum(has)
        features[f"has_{name}"] = has
        features[f"all_with_{name}"] = np.log1p(np.bincount(group, has))[group]
        features[f"newer_with_{name}"] = np.log1p(so_far[last_row] - so_far)
        features[f"age_of_newest_with_{name}"] = np.log(fix - largest(np.where(has, introducer, 0)))
    ours, theirs = traits
    features |= {trait.name.lower(): np.log1p(theirs[trait]) for trait in Trait if trait < Trait.AUTHOR}
    features |= {
        f"fix_{trait.name.lower()}": np.log1p(ours[trait]) for trait in Trait if trait < Trait.AUTHOR
    }
    days = np.maximum(ours[Trait.DAY] - theirs[Trait.DAY], 0)
    return features | {
        "times_rewritten": np.log1p(rewrites[0]),
        "commits_since_rewritten": np.log(fix - np.maximum(rewrites[1], introducer)),
        "recency_rank": np.log1p(last_row - np.arange(len(fix))),
        "commits_between": np.log(fix - introducer),
        "share_of_history_between": (fix - introducer) / fix,
        "days_between": np.log1p(days),
        "same_week": np.exp(-days / 10),
        "same_author": ours[Trait.AUTHOR] == theirs[Trait.AUTHOR],
        "same_area": (ours[Trait.AREA] == theirs[Trait.AREA]) & (ours[Trait.AREA] > 0),
    }
