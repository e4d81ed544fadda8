from dataclasses import replace

import numpy as np
import pytest

from bot.analysis.risk.table import tabulate
from bot.analysis.risk.track_record import track_record
from bot.project.config import Ignore
from models.risk.outcomes import LinkArrays, Outcomes

COMMITS = 2000


@pytest.mark.parametrize(
    ("ours", "lines", "product_lines", "opening", "baseline"),
    [
        (2, 0.5, 1, "Trust this ranking over size", "by product lines added."),
        (1, 1, 0.2, "Trust this ranking about as much as sorting by size", "by lines added."),
        (1, 0.2, 2, "Sorting by size has done better", "by product lines added."),
        (0, 1, 0, "Do not rely on this ranking", "by lines added."),
    ],
)
def test_the_verdict_is_against_the_better_size(ours, lines, product_lines, opening, baseline):
    """Each ranking is the same noise, plus so much of the truth."""
    random = np.random.default_rng(0)
    inducing, noise = random.random(COMMITS) < 0.15, random.normal(size=COMMITS)
    table = replace(
        tabulate([], Ignore()),
        lines_added=noise + lines * inducing,
        product_lines_added=noise + product_lines * inducing,
        is_by_person=np.ones(COMMITS, bool),
        original=np.arange(COMMITS),
    )
    no_links = LinkArrays(*(np.zeros(0, kind) for kind in (int, int, bool, float)))

    record = track_record(
        table, no_links, Outcomes(inducing, inducing, np.ones(COMMITS)), noise + ours * inducing
    )

    assert record.sentence.startswith(opening)
    assert record.sentence.endswith(baseline)
