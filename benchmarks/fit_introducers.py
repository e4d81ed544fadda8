"""Rebuilds models/introducers/weights.json from the introducers that these projects' developers named.

The repositories that benchmarks.history scores on are left out.
"""

import tempfile
from collections import defaultdict

import numpy as np

from benchmarks.common import open_clone
from bot.history.records import Evidence
from bot.history.szz.candidates import find_candidates
from models.introducers.fitting import fit_ranker
from models.introducers.ranker import WEIGHTS

SOURCES = (
    "linux-rdma/rdma-core",
    "iproute2/iproute2",
    "axboe/fio",
    "pmem/ndctl",
    "checkpoint-restore/criu",
    "opencontainers/runc",
    "gentoo/portage",
    "labgrid-project/labgrid",
)


def main() -> None:
    batches, fixes, truth = [], [], []
    for number, source in enumerate(SOURCES):
        with tempfile.TemporaryDirectory() as home:
            project = open_clone(home, source)
            named = defaultdict(set)
            for link in project.history.stated_links:
                if link.evidence == Evidence.STATED:
                    named[link.fix].add(link.introducer)
            for batch in find_candidates(project.clues(), sorted(named)):
                batches.append(batch.features)
                fixes.append(batch.fix * len(SOURCES) + number)
                truth += [b in named[a] for a, b in zip(batch.fix, batch.introducer, strict=True)]
        print(f"{source}: {len(named)} fixes", flush=True)
    features = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
    fix = np.unique(np.concatenate(fixes), return_inverse=True)[1]
    WEIGHTS.write_text(fit_ranker(features, fix, np.array(truth)).to_json())


if __name__ == "__main__":
    main()
