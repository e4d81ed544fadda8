"""One person answering one question after another."""

import numpy as np

from bot.analysis.answers.recording import record_answers
from bot.analysis.labels.progress import found_share
from bot.analysis.labels.questions import Question, newest_question, open_to_questions
from bot.analysis.pipeline import retrain
from bot.project.project import Project
from bot.store.answers import Verdict


class Session:
    """Asks what the default method would."""

    def __init__(self, project: Project, by: str, keep_going: bool) -> None:
        self._project, self._by, self._keep_going = project, by, keep_going
        self.given: list[Question] = []
        self.snapshot = retrain(project)

    def next_question(self) -> Question | None:
        return newest_question(self.snapshot, self._keep_going)

    @property
    def farewell(self) -> str:
        if self._keep_going:
            return "There is nothing left to ask."
        return "More answers would change little, so that is all. `--keep-going` asks anyway."

    def found_share(self) -> float:
        return found_share(self.snapshot.labels)

    def answer(self, question: Question, verdict: Verdict) -> None:
        self._record(question, verdict)
        self.given.append(question)

    def undo(self) -> Question:
        question = self.given.pop()
        self._record(question, Verdict.UNDO)
        return question

    def _record(self, question: Question, verdict: Verdict) -> None:
        record_answers(self._project, [question.sha], verdict, self._by, "terminal")
        self.snapshot = retrain(self._project)


class PaperSession(Session):
    """Asks what the paper's learner would, ten at a time. The answers go to the same log."""

    def __init__(self, project: Project, by: str, keep_going: bool) -> None:
        from models.fixes.paper import PaperLabeller

        super().__init__(project, by, keep_going)
        self._labeller = PaperLabeller([commit.message for commit in project.history.commits])
        self._batch: list[int] = []

    def next_question(self) -> Question | None:
        labels = self.snapshot.labels
        is_open = open_to_questions(self.snapshot)
        self._batch = [position for position in self._batch if is_open[position]]
        if not self._batch:
            self._labeller.learn(labels.answers)
            if self._keep_going or not self._labeller.is_finished:
                self._batch = self._labeller.choose(np.flatnonzero(is_open), self._labeller.batch_size)
        if not self._batch:
            return None
        position = self._batch[0]
        commit = self.snapshot.history.commits[position]
        return Question.about(
            commit, labels.probability[position], f"The paper's method {self._labeller.phase}."
        )

    def found_share(self) -> float:
        """Here a fix is found only once a person has confirmed it."""
        found = sum(self.snapshot.labels.answers.values())
        return found / max(self._labeller.estimated_fixes, found, 1)
