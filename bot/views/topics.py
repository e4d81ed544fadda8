"""`emblem topics` for a terminal of 80 columns."""

import textwrap
from collections.abc import Sequence

import click

from bot.analysis.topics.activity import BusyFile, Period, Statistics
from bot.analysis.topics.overview import Topics
from bot.analysis.topics.themes import Cluster
from bot.views.escape import plain
from bot.views.tables import WIDTH, text_table
from models.text import counted
from models.topics.purpose import CORRECTIVE, MAIN_TYPES

_TYPES_LISTED = 12
# Of different weights, so that the bars need no colour.
_FILLS = dict(zip(MAIN_TYPES, "█▒░", strict=True))
_BAR_LENGTH = 24


def topics_text(topics: Topics) -> str:
    commits, fixes = topics.statistics.commits, topics.main_types[CORRECTIVE]
    sections = {
        "Project": _statistics(topics.statistics),
        "Mix of work": _mix([*topics.over_time, Period("all", topics.main_types)]),
        "Types of change (a commit may have several)": _shares(topics.change_types, commits),
        "Types of correction (among the fixes)": _shares(topics.correction_types, fixes),
        "Themes": _themes(topics),
        "Files most often changed": _files(topics.most_changed),
        "Files most often fixed": _files(topics.most_fixed),
    }
    return "\n\n".join(f"{click.style(title, bold=True)}\n{text}" for title, text in sections.items() if text)


def _statistics(stats: Statistics) -> str:
    return textwrap.fill(
        f"{counted(stats.commits, 'commit')} by {counted(stats.authors, 'author')}, on "
        f"{counted(stats.days_active, 'day')} from {stats.first_day} to {stats.last_day}. "
        f"{counted(stats.files, 'file')} touched, {counted(stats.lines_added, 'line')} added and "
        f"{stats.lines_deleted:,} deleted.",
        WIDTH,
        break_on_hyphens=False,
    )


def _mix(periods: Sequence[Period]) -> str:
    rows = []
    for period in periods:
        total = sum(period.counts.values())
        bar, so_far = "", 0
        for name, count in period.counts.items():
            so_far += count
            bar = bar.ljust(round(_BAR_LENGTH * so_far / total), _FILLS[name])
        rows.append([period.name, f"{total:,}", *(f"{n / total:.0%}" for n in period.counts.values()), bar])
    key = "█ corrective fixes a bug, ▒ adaptive adds something, ░ perfective improves it"
    return f"{text_table(['', 'commits', *MAIN_TYPES, ''], rows)}\n{key}"


def _shares(counts: dict[str, int], total: int) -> str:
    # No-break spaces keep each type on one line with its share.
    shares = [f"{plain(name, 40)} {n / total:.0%}".replace(" ", "\xa0") for name, n in counts.items()]
    return textwrap.fill(", ".join(shares[:_TYPES_LISTED]), WIDTH).replace("\xa0", " ")


def _themes(topics: Topics) -> str:
    if not topics.clusters:
        return textwrap.fill(f"None: {topics.why_no_themes}.", WIDTH)
    commits = topics.statistics.commits
    shares = [(c.name, c.size, c.fix_share, c.inducing_share) for c in topics.clusters]
    shares.append(("whole project", commits, topics.main_types[CORRECTIVE] / commits, topics.inducing_share))
    table = text_table(
        ["", "commits", "fixes", "inducing"],
        [[plain(name, 50), f"{size:,}", f"{fix:.0%}", f"{bad:.0%}"] for name, size, fix, bad in shares],
    )
    key = "Inducing: suspected of a bug that a later commit fixed."
    details = [_theme(cluster) for cluster in topics.clusters if not cluster.is_remainder]
    return "\n\n".join([f"{table}\n{key}", *details])


def _theme(cluster: Cluster) -> str:
    place = f"; mostly in {cluster.directory}" if cluster.directory else ""
    lines = [
        f"Terms: {', '.join(cluster.terms)}",
        f"Types: {', '.join(cluster.types)}{place}",
        *(f"{example.sha[:7]} {example.subject}" for example in cluster.examples),
    ]
    return "\n  ".join([plain(cluster.name, WIDTH), *(plain(line, WIDTH - 2) for line in lines)])


def _files(files: Sequence[BusyFile]) -> str:
    rows = [[f"{file.changes:,}", f"{file.fixes:,}", path_end(file.path, 63)] for file in files]
    return text_table(["changes", "fixes", "file"], rows, align=">><") if rows else ""


def path_end(path: str, limit: int) -> str:
    """A long path loses its start, since the end says more."""
    line = plain(path)
    return line if len(line) <= limit else f"…{line[1 - limit :]}"
