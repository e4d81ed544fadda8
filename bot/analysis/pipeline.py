"""The whole analysis, from a clone and people's answers to a snapshot.

    commits ──► terms ──► fix model ──► which commits are fixes ──┐
       │        answers ──────┘                                   ├──► inducing commits ──► risk model
       ├──► SZZ links, from every commit as if it were a fix ─────┘                            ▲
       └──► feature table ──► walk ────────────────────────────────────────────────────────────┘

Terms are the words and traits that tell a fix. The walk is a walk-forward test, which chooses how the risk
model is fitted. It takes its fixes from the shipped prior, so that an answer does not repeat it.

Each line of `Pipeline` is one of four kinds of node:

    given        a small input
    derived      worked out when wanted, and not stored
    stage        stored, and run again when one of its arguments has changed
    incremental  a stage that is also handed its last result, to redo only the new commits

A new commit makes every stage stale. A new answer makes stale only those below `answers`, and needs no scan.
"""

from functools import partial

from bot.analysis.answers.current import match_answers
from bot.analysis.causes.links import correct_links
from bot.analysis.kamei import kamei_features
from bot.analysis.labels.fixes import fit_fix_model, fixes_by_prior, label_commits
from bot.analysis.labels.progress import label_progress
from bot.analysis.labels.terms import add_hints, encode_history
from bot.analysis.risk.bugs import find_bugs, szz_links
from bot.analysis.risk.model import score_commits, training_sample, walk_history
from bot.analysis.risk.table import tabulate_history
from bot.analysis.snapshot import Snapshot
from bot.analysis.topics.themes import describe_themes, fit_theme_model
from bot.analysis.topics.types import label_types, read_types
from bot.history.update import Progress
from bot.project.config import read_config
from bot.project.project import Project
from bot.project.stages import Node, StageCache, derived, given
from bot.store.answers import log_stamp, read_hints, read_log
from models.risk.scale import RiskScale
from models.risk.walk import Training


def sync(project: Project, progress: Progress | None = None) -> Snapshot:
    """Fetch, scan the new commits, and run the stages that are stale."""
    project.fetch_and_scan(progress)
    return retrain(project)


def retrain(project: Project) -> Snapshot:
    """`sync` without the fetch and the scan. It runs only stale stages, so it often trains nothing."""
    return Pipeline(project).snapshot()


class Pipeline:
    """Reads the hints and the settings, and declares the stages. One runs only when its `get` is called."""

    def __init__(self, project: Project, stages: StageCache | None = None) -> None:
        self._project, self._stages = project, stages or project.stages
        stage, incremental = self._stages.stage, self._stages.incremental
        scanned, database = project.history, (project.engine, project.repository.id)

        # The inputs.
        history = Node(lambda: scanned, scanned.stamp, basis=scanned.lineage)
        relatives = project.repository.relatives
        log = Node(partial(read_log, *database, relatives), log_stamp(*database, relatives), basis="")
        self.hints = given(read_hints(*database))
        self.config, self.config_error = stage(
            "config", lambda h: read_config(project.clone, h.tip), history
        ).get()

        # From the commits alone.
        own_terms = incremental("terms", encode_history, history)
        self.fixes_by_prior = stage("fixes_by_prior", fixes_by_prior, own_terms)
        self.links = stage("links", szz_links, history)
        table = incremental("feature_table", tabulate_history, history, given(self.config.ignore))
        bugs_by_prior = derived(find_bugs, table, self.links, self.fixes_by_prior)
        self.feature_table, self.sample_by_prior = table, derived(training_sample, table, bugs_by_prior)
        self.walk = incremental("walk", walk_history, history, self.sample_by_prior)

        # Which commits are fixes.
        self.answers = incremental("answers", partial(match_answers, project.clone), history, log)
        self.terms = derived(add_hints, history, own_terms, self.hints)
        fix_model = incremental("fix_model", fit_fix_model, history, self.terms, self.answers)
        self.labels = stage("fixes", label_commits, fix_model, self.terms, self.answers)
        self.progress = stage("progress", label_progress, self.terms, self.labels)

        # Which commits are risky.
        links = derived(correct_links, history, self.links, self.answers)
        bugs = derived(find_bugs, table, links, derived(lambda labels: labels.is_fix, self.labels))
        self.risk = stage(
            "risk", partial(score_commits, self._fit_risk_model), table, self.links, bugs, self.walk
        )

        # Not in the snapshot: only the commands that print these pay for them.
        self.kamei = stage("kamei", kamei_features, history)
        readings = incremental("types", read_types, history, given(self.config.types))
        self.types = derived(label_types, readings, self.labels)
        self.theme_model = incremental("theme_model", fit_theme_model, history)
        self.themes = stage(
            "themes", describe_themes, history, self.theme_model, self.types, self.labels, self.risk
        )

    def _fit_risk_model(self, training: Training) -> RiskScale:
        """Stamped by what it is fitted to, so most pushes read the stored weights and never the estimator."""
        stage, data = self._stages.stage, Node(lambda: training, training.digest(), basis="")
        return stage("risk_scale", lambda model: model.scale_, stage("risk_model", Training.fit, data)).get()

    def snapshot(self) -> Snapshot:
        return Snapshot(
            repository=self._project.repository,
            history=self._project.history,
            config=self.config,
            config_error=self.config_error,
            hints=self.hints.get(),
            answers=self.answers.get(),
            terms=self.terms.get(),
            labels=self.labels.get(),
            progress=self.progress.get(),
            fixes_by_prior=self.fixes_by_prior.get(),
            links=self.links.get(),
            feature_table=self.feature_table.get(),
            walk=self.walk.get(),
            risk=self.risk.get(),
        )
