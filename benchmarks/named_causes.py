"""Projects whose developers name the commit that a fix mends, for fitting and scoring the rankers."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from bot.history.history import History
from bot.history.records import Evidence
from bot.history.szz.candidates import Candidates
from models.introducers.fitting import Examples

DPDK, OVS, OVN, RDMA_CORE = "DPDK/dpdk", "openvswitch/ovs", "ovn-org/ovn", "linux-rdma/rdma-core"
PATCHWORK = "getpatchwork/patchwork"
IN_C = (
    *(DPDK, OVS, OVN, RDMA_CORE, "iproute2/iproute2", "axboe/fio", "pmem/ndctl", "checkpoint-restore/criu"),
    *("swaywm/sway", "swaywm/wlroots", "thom311/libnl", "riscv-software-src/opensbi"),
    "open-mesh-mirror/batman-adv",
)
NOT_IN_C = (
    *(PATCHWORK, "element-hq/synapse", "gentoo/portage", "labgrid-project/labgrid", "opencontainers/runc"),
    "cilium/tetragon",
)
SOURCES = (*IN_C, *NOT_IN_C)
OVN_SPLIT_FROM_OVS = 1_564_617_600  # August 2019. Until then they have the same commits.


@contextmanager
def scanned_home() -> Iterator[str]:
    """EMBLEM_BENCH_HOME keeps the scans from one run to the next."""
    with tempfile.TemporaryDirectory() as scratch:
        yield os.environ.get("EMBLEM_BENCH_HOME", scratch)


def named_causes(source: str, history: History) -> dict[int, set[int]]:
    """Each fix's causes, by position. A named pull request of several commits does not count."""
    named = defaultdict(set)
    for link in history.stated_links:
        is_own = source != OVN or history.commits[link.fix].clock > OVN_SPLIT_FROM_OVS
        if link.evidence == Evidence.STATED and link.confidence == 1 and is_own:
            named[link.fix].add(link.introducer)
    return dict(named)


def examples(candidates: Candidates, named: Mapping[int, set[int]], weight: float = 1) -> Examples:
    pairs = zip(candidates.fix.tolist(), candidates.introducer.tolist(), strict=True)
    truth = np.array([introducer in named[fix] for fix, introducer in pairs])
    return Examples(candidates.features, candidates.fix, truth, weight)
