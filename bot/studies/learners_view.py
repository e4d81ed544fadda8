"""The release-by-release study as text and JSON."""

from collections.abc import Sequence
from dataclasses import asdict

from bot.studies.learners import Contest
from bot.views.tables import text_table, to_json

MEASURE_NAMES = {"g": "G", "popt20": "Popt20"}
LEGEND = """\
Trained on each release and tested on the next: against human labels where a file has them,
else against the source trained on. A cell holds the mean, then the number of releases in which
Scott-Knott ranks it first; * marks the most."""


def contests_text(contests: Sequence[Contest]) -> str:
    return "\n\n".join([LEGEND, *map(_contest_text, contests)])


def _contest_text(contest: Contest) -> str:
    names = contest.entrants
    rows = [
        [
            s.project,
            s.releases,
            *(f"{'*' * (name in s.top)}{s.mean[name]:.3f} ({s.wins[name]})" for name in names),
        ]
        for s in contest.standings
    ]
    rows.append(["mean", "", *(f"{contest.mean(name):.3f}" for name in names)])
    rows.append(["projects won", "", *map(contest.projects_won, names)])
    table = text_table(["project", "releases", *names], rows)
    return f"{contest.title}: {MEASURE_NAMES[contest.measure]}\n{table}"


def contests_json(contests: Sequence[Contest]) -> str:
    return to_json(
        {
            "contests": [
                asdict(contest)
                | {
                    "mean": {name: contest.mean(name) for name in contest.entrants},
                    "projects_won": {name: contest.projects_won(name) for name in contest.entrants},
                }
                for contest in contests
            ]
        }
    )
