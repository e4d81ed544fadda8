"""From fixes to their causes, once people have had their say: a confirmed cause replaces SZZ's links."""

from collections.abc import Collection, Sequence

import numpy as np

from bot.analysis.answers.current import Answers
from bot.analysis.answers.standing import Standing
from bot.history.history import History
from bot.history.records import Evidence, Link
from models.risk.outcomes import LinkArrays


def corrected(answers: Answers, said: Standing, fix: int, links: Sequence[Link]) -> list[Link]:
    """A cause that has not landed before its fix gives no link."""
    if said.cause:
        position = answers.cause_positions.get(said.cause.cause or "", fix)
        return [Link(fix, position, Evidence.CONFIRMED, 1.0)] if position < fix else []
    rejected = {answers.cause_positions.get(sha) for sha in said.rejected}
    return [link for link in links if link.introducer not in rejected]


def links_of(history: History, answers: Answers, fix: int) -> list[Link]:
    """Of the commit at this position, as if it were a fix."""
    found = history.findings[fix]
    links = found.stated or found.suspected
    return corrected(answers, answers.standing[fix], fix, links) if fix in answers.standing else links


def correct_links(history: History, links: LinkArrays, answers: Answers) -> LinkArrays:
    spoken_of = [fix for fix, said in answers.standing.items() if said.cause or said.rejected]
    if not spoken_of:
        return links
    now = [link for fix in spoken_of for link in links_of(history, answers, fix)]
    confirmed = [link for link in now if link.evidence == Evidence.CONFIRMED]
    size = len(history.commits)
    spared = [link.fix * size + link.introducer for link in now if link.evidence != Evidence.CONFIRMED]
    kept = links.where(~np.isin(links.fix, spoken_of) | np.isin(links.fix * size + links.introducer, spared))
    ends = np.array([(link.fix, link.introducer) for link in confirmed], int).reshape(-1, 2)
    joined = LinkArrays(
        np.r_[kept.fix, ends[:, 0]],
        np.r_[kept.introducer, ends[:, 1]],
        np.r_[kept.named, np.ones(len(ends), bool)],
        np.r_[kept.weight, np.ones(len(ends))],
    )
    return joined.where(np.argsort(joined.fix, kind="stable"))


def fixed_by(
    history: History, answers: Answers, is_fix: np.ndarray, positions: Collection[int]
) -> dict[int, list[int]]:
    """For each of these positions, the later fixes that suspect it, oldest first."""
    fixes: dict[int, list[int]] = {position: [] for position in positions}
    start = min(fixes, default=len(is_fix))
    for fix in (np.flatnonzero(is_fix[start:]) + start).tolist():
        for link in links_of(history, answers, fix):
            if link.introducer in fixes:
                fixes[link.introducer].append(fix)
    return fixes
