"""Commits whose authors or readers said whether they are fixes, with any declaration hidden."""

import re
import subprocess
from collections.abc import Iterator

import numpy as np

from benchmarks.common import clone, data_file
from bot.history.file_kinds import FileKinds
from bot.history.people import is_bot
from bot.studies.label_files import LabelledCommits, path_diff, read_labelled
from models.declarations import declaration
from models.fixes.terms import Example

# Repository -> licence, newest commit read, and how many are read.
TYPED = {
    "angular/components": ("MIT", "ef620d83d552", 4000),
    "apache/apisix": ("Apache-2.0", "f519a0f04ccf", 3000),
    "apache/echarts": ("Apache-2.0", "20ecdf4cae56", 2500),
    "apache/incubator-devlake": ("Apache-2.0", "420e494b4ede", 3000),
    "apache/opendal": ("Apache-2.0", "68a76e499f57", 3000),
    "eclipse-edc/Connector": ("Apache-2.0", "ed3f509e36a9", 2000),
    "googleapis/python-bigquery": ("Apache-2.0", "24d45d0d5bf8", 2000),
    "goreleaser/goreleaser": ("MIT", "cd616d2c080b", 4000),
    "hashicorp/terraform-cdk": ("MPL-2.0", "a0c56138e2b4", 2000),
    "influxdata/telegraf": ("MIT", "b27263146617", 4000),
    "kubernetes-sigs/controller-runtime": ("Apache-2.0", "86a0d40e047c", 1800),
    "numpy/numpy": ("BSD-3-Clause", "1f90bbb55e65", 5000),
    "spinnaker/clouddriver": ("Apache-2.0", "2f5e98f0320a", 3000),
    "spinnaker/orca": ("Apache-2.0", "2fdb327a9f67", 3000),
    "starship/starship": ("ISC", "6f33dcec91b7", 3000),
    "vitejs/vite": ("MIT", "a98c8d95d552", 4000),
    "vuejs/core": ("MIT", "e2bede96134f", 4000),
}
WITH_TRAILERS = {
    "DPDK/dpdk": ("BSD-3-Clause", "38f72e500b3b", 4000),
    "axboe/fio": ("GPL-2.0", "f5344384f7c7", 3000),
    "gentoo/portage": ("GPL-2.0", "a20ef27afb0c", 3000),
    "getpatchwork/patchwork": ("GPL-2.0", "644cef7cd369", 1500),
    "iproute2/iproute2": ("GPL-2.0", "ee2a4a866256", 3000),
    "linux-rdma/rdma-core": ("BSD-2-Clause", "691953d8d502", 3000),
    "open-mesh-mirror/batman-adv": ("GPL-2.0", "f3c33e7fcb7e", 1500),
    "opencontainers/runc": ("Apache-2.0", "76d9cf5da568", 3000),
    "openvswitch/ovs": ("Apache-2.0", "d6a632a9b16e", 4000),
    "ovn-org/ovn": ("Apache-2.0", "2411e964d3e2", 3000),
    "pmem/ndctl": ("GPL-2.0", "92d520307755", 1500),
    "riscv-software-src/opensbi": ("BSD-2-Clause", "4e79fd7de59f", 2000),
    "thom311/libnl": ("LGPL-2.1", "655a638d4e1f", 1500),
}
STUDENT_LABELLED = ("libmesh", "lammps")

_LISTED_DECLARATION = re.compile(r"(?<=\n[*-] )\w+(?:\(.*?\))?!?: ")
_FIXES_TRAILER = re.compile(r"^Fixes: *[0-9a-f]{7}.*\n?", re.MULTILINE)


def read_source(name: str) -> LabelledCommits:
    if name in STUDENT_LABELLED:
        return read_labelled(data_file(f"fix-labels/{name}.csv.gz"))
    pairs = list(_typed(name) if name in TYPED else _with_trailers(name))
    return LabelledCommits([], [example for example, _ in pairs], np.array([is_fix for _, is_fix in pairs]))


def read_commits(name: str) -> list[Example]:
    """Oldest first, without bots' commits."""
    _, newest, count = (TYPED | WITH_TRAILERS)[name]
    options = ["--no-merges", "-M", "-l200", "--numstat", "-z", "--format=%x01%an%x02%ae%x02%B%x02"]
    command = ["git", "-C", str(clone(name)), "log", "--reverse", *options, f"-{count}", newest]
    log = subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")
    kinds, examples = FileKinds([]), []
    for author, email, message, counts in re.findall(r"\x01(.*?)\x02(.*?)\x02(.*?)\x02([^\x01]*)", log, re.S):
        files = re.findall(r"(\d+|-)\t(\d+|-)\t(?:\0[^\0]*\0)?([^\0]+)\0", counts)
        added, deleted = (sum(int(file[side]) for file in files if file[side] != "-") for side in (0, 1))
        if files and not is_bot(author, email):
            examples.append(Example(message.strip(), path_diff(added, deleted, [f[2] for f in files], kinds)))
    return examples


def _typed(name: str) -> Iterator[tuple[Example, bool]]:
    for example in read_commits(name):
        declared = declaration(example.message)
        if declared and "deps" not in declared.scope:
            # A squash lists its commits' subjects, each with a declaration of its own.
            hidden = _LISTED_DECLARATION.sub("", declared.description)
            yield example._replace(message=hidden), declared.type == "fix"


def _with_trailers(name: str) -> Iterator[tuple[Example, bool]]:
    for example in read_commits(name):
        hidden, found = _FIXES_TRAILER.subn("", example.message)
        yield example._replace(message=hidden), bool(found)
