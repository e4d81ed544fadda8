"""Themes and main types, beside the published figures and people's labels."""

import csv
import json
import tempfile
from pathlib import Path

from benchmarks.common import clone, data_file, print_table, run_emblem
from bot.sheets import read_rows

PAPERS_PROJECTS = ("alisw/AliDPG", "alisw/alibuild", "alisw/ali-bot")
# Accuracy and macro F1, as means over 65 projects (Yang, Ronchieri and Canaparo 2022).
PUBLISHED = {
    "random_forest": (0.959, 0.936),
    "decision_tree": (0.952, 0.926),
    "bagging": (0.952, 0.925),
    "logistic_regression": (0.903, 0.840),
    "multinomial_nb": (0.845, 0.770),
    "gaussian_nb": (0.498, 0.496),
    "adaboost": (0.638, 0.448),
}


def themes(home: str) -> None:
    repos = [part for name in PAPERS_PROJECTS for part in ("--repo", clone(name))]
    study = json.loads(run_emblem(home, "study", "topics", *repos, "--format", "json").stdout)
    projects = study["repositories"]
    print_table(
        "Clusters",
        ["Project", "Commits", "k", "k from", "Silhouette", "Cut by preparation", "Cut with rare terms"],
        [
            [
                name,
                *(one[key] for key in ("commits", "k", "k_from", "silhouette")),
                f"{1 - one['vocabulary']['prepared'] / one['vocabulary']['written']:.0%}",
                f"{one['vocabulary_reduction']:.0%}",
            ]
            for name, one in zip(PAPERS_PROJECTS, projects, strict=True)
        ],
    )

    def pair(scores: dict[str, float]) -> str:
        return f"{scores['accuracy']:.3f} / {scores['f1']:.3f}"

    rows = [
        [
            name,
            *(pair(one["classifiers"][name]) for one in (*projects, study)),
            f"{accuracy:.3f} / {f1:.3f}",
            study["coefficient_of_variation"][name]["f1"],
        ]
        for name, (accuracy, f1) in PUBLISHED.items()
    ]
    baseline = [pair(one["largest_cluster_baseline"]) for one in (*projects, study)]
    print_table(
        "Accuracy / macro F1 against the clusters",
        ["Classifier", *PAPERS_PROJECTS, "Mean", "Published mean", "Variation of F1"],
        [*rows, ["largest cluster", *baseline, "", ""]],
    )


def main_types(home: str) -> None:
    columns = ("sha", "message", "type")
    whole = data_file("change-types/ghadhab.csv.gz")
    commits = read_rows(whole, columns)
    files = {"All": whole}
    for parity, name in enumerate(("Even ids (seen during development)", "Odd ids (never seen)")):
        files[name] = Path(home, f"{parity}.csv")
        with files[name].open("w", encoding="utf-8", newline="") as file:
            half = [
                [row[column] for column in columns]
                for row in commits
                if int(row["sha"][-1], 16) % 2 == parity
            ]
            csv.writer(file).writerows([columns, *half])
    studies = {
        name: json.loads(run_emblem(home, "study", "types", path, "--format", "json").stdout)
        for name, path in files.items()
    }
    keys = ("commits", "accuracy", "keyword_accuracy", "commonest_type_accuracy")
    print_table(
        "Main-type accuracy against people",
        ["Part", "Commits", "Emblem", "Keywords alone", "Commonest type"],
        [[name, *(study[key] for key in keys)] for name, study in studies.items()],
    )


def speed(home: str) -> None:
    repo = ("--repo", clone("openvswitch/ovs"))
    run_emblem(home, "scan", *repo)
    runs = {name: run_emblem(home, "topics", *repo) for name in ("First run", "With stored themes")}
    rows = [[name, f"{run.seconds:.1f}", f"{run.megabytes:.0f}"] for name, run in runs.items()]
    print_table("`emblem topics` on a scanned ovs", ["", "Seconds", "MB"], rows)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        themes(home)
        main_types(home)
        speed(home)


if __name__ == "__main__":
    main()
