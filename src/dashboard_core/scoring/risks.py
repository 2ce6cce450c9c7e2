"""Scoring a file: one line of risks for each of its lines, in its order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags, Floats
from dashboard_core.data.prepare import inputs, needed, replay
from dashboard_core.data.read import Source
from dashboard_core.recipes.inputs import Input
from dashboard_core.scoring.choosing import Models, choose_model
from dashboard_core.scoring.flaws import flaws_of, row_notes, unreadable_after
from dashboard_core.scoring.matching.answers import questions_among, settled
from dashboard_core.scoring.matching.file import Matched, Needs, SecondFile
from dashboard_core.scoring.matching.opening import NO_ANSWERS, Chosen, open_second
from dashboard_core.scoring.matching.questions import column_questions, value_findings
from dashboard_core.scoring.matching.survey import Use
from dashboard_core.spec import Matching
from dashboard_core.study.model_file import NamedModel
from dashboard_core.study.needs import Expected


@dataclass(frozen=True, eq=False)
class Scored:
    """Consecutive rows of a file. `probabilities` line up with `models`, and are NaN where a line was not scored.

    `people` has the predictors as the models got them, `kept` the columns carried through, and `flaws` each predictor's
    count of each kind of flaw.
    """

    models: tuple[NamedModel, ...]
    probabilities: tuple[Floats, ...]
    people: pd.DataFrame
    kept: pd.DataFrame
    notes: pd.Series
    flaws: pd.DataFrame
    file_name: str = ""

    def __len__(self) -> int:
        return len(self.people)

    def take(self, rows: Flags) -> "Scored":
        parts = {name: getattr(self, name)[rows] for name in ("people", "kept", "notes")}
        return replace(self, probabilities=tuple(each[rows] for each in self.probabilities), **parts)

    def beside(self, measures: Mapping[str, Floats]) -> pd.DataFrame:
        """`row`, then the kept columns, the measures and `note`."""
        taken = {"row", "rank", "note", *measures}
        kept = {f"{name} (in the file)" if name in taken else name: values for name, values in self.kept.items()}
        columns = {"row": self.people.index + 1, **kept, **measures, "note": self.notes}
        return pd.DataFrame(columns, self.people.index, copy=False)

    def risks(self) -> pd.DataFrame:
        """Those of the first model."""
        classes, probabilities = self.models[0].model.classes, self.probabilities[0]
        if len(classes) == 2:
            return self.beside({"risk": probabilities[:, 1]})
        return self.beside({f"risk_{name}": probabilities[:, index] for index, name in enumerate(classes)})


def predictors_of(models: Sequence[NamedModel]) -> tuple[Input, ...]:
    return tuple({each.name: each for named in models for each in named.model.inputs}.values())


def needs_of(models: Sequence[NamedModel]) -> Needs:
    """Of models that share a task. A model file of format 1 describes only the predictors."""
    first, predictors = models[0], predictors_of(models)
    names = tuple(each.name for each in predictors)
    steps = needed(first.steps, names)
    read = {*names, *(name for step in steps for name in inputs(step))}
    expected = {each.name: each for each in (*map(Expected.of_predictor, predictors), *first.expected)}
    expected = {name: each for name, each in expected.items() if name in read}
    trained = {each.name: each for each in predictors if all(step.name != each.name for step in steps)}
    return Needs(names, expected, steps, first.reading, trained, first.person, first.matchings)


def use_of(models: Sequence[NamedModel], notes_each_line: bool = False) -> Use:
    return Use(
        lambda people: np.hstack([each.model.predict(people) for each in models]), notes_each_line=notes_each_line
    )


def file_to_score(
    models: Sequence[NamedModel], source: Source, matching: Chosen = None, answers: Matching = NO_ANSWERS
) -> SecondFile:
    """With a column for all that the models read."""
    file = open_second(source, needs_of(models), use_of(models), matching, answers)
    settled(column_questions(file))
    return file


def score_batches(models: Sequence[NamedModel], file: SecondFile, keep: Sequence[str] = ()) -> Iterator[Scored]:
    """No batch is scored while a question is open. One that raises any is judged again with the whole file, since the
    rows of a sorted file may look odd by themselves.
    """
    use, is_cleared = use_of(models, notes_each_line=True), False
    for batch in file.batches(keep):
        if not is_cleared and questions_among(value_findings(file, batch, use)):
            settled(value_findings(file, file.sample(), use))
            is_cleared = True
        yield score_rows(models, file, batch)


def score(
    models: Models,
    source: Source,
    model: str,
    *,
    keep: Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    matching: Chosen = None,
    **task: str | None,
) -> pd.DataFrame:
    """Risks for a file or a frame, from a study or a model file. `keep` names columns to carry through, such as
    identifiers. `columns` gives the file's name for a predictor, and `matching` all else that differs in the file.
    `task` may name an outcome, a predictor set and a cohort.
    """
    chosen = [choose_model(models, model, **task)]
    parts = score_batches(chosen, file_to_score(chosen, source, matching, Matching.of_headers(columns or {})), keep)
    return pd.concat(part.risks() for part in parts).astype({"note": "str"})


def score_rows(models: Sequence[NamedModel], file: SecondFile, rows: Matched) -> Scored:
    predictors = predictors_of(models)
    people = (replay(file.steps, rows.frame) if file.steps else rows.frame)[[each.name for each in predictors]]
    unreadable = unreadable_after(file.steps, rows.unreadable, people)
    flaws = {each.name: flaws_of(each, people[each.name], unreadable[each.name]) for each in predictors}
    notes, unscored = row_notes(predictors, flaws, rows.ragged)
    probabilities = tuple(np.where(unscored[:, None], np.nan, each.model.predict(people)) for each in models)
    counts = {name: {flaw: np.count_nonzero(flags) for flaw, flags in each.items()} for name, each in flaws.items()}
    noted = pd.Series(notes, people.index)
    return Scored(tuple(models), probabilities, people, rows.kept, noted, pd.DataFrame(counts).T, file.name)
