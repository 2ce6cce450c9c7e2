"""Scoring a file: one line of risks for each of its lines, in its order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.data.read import Batch, Source, read_batches
from dashboard_core.errors import InputError
from dashboard_core.recipes.inputs import Input
from dashboard_core.scoring.choosing import Models, choose_model
from dashboard_core.scoring.flaws import flaws_of, row_notes
from dashboard_core.spec import Kind, Reading
from dashboard_core.study.model_file import NamedModel


@dataclass(frozen=True, eq=False)
class Scored:
    """Consecutive rows of a file. `probabilities` line up with `models`, and are NaN where a line was not scored.

    `people` has the predictors as they were read, `kept` the columns carried through, and `flaws` each predictor's
    count of each kind of flaw.
    """

    models: tuple[NamedModel, ...]
    probabilities: tuple[Floats, ...]
    people: pd.DataFrame
    kept: pd.DataFrame
    notes: pd.Series
    flaws: pd.DataFrame

    def __len__(self) -> int:
        return len(self.people)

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


def score_batches(
    models: Sequence[NamedModel],
    source: Source,
    keep: Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    **layout: object,
) -> Iterator[Scored]:
    """`columns` gives the file's name for a predictor, where it differs. `layout` has fields of `Reading`."""
    predictors = predictors_of(models)
    headers = _headers(predictors, columns or {})
    kinds: dict[str, Kind] = {headers[each.name]: "category" if each.is_category else "number" for each in predictors}
    # A kept column that is also a predictor is read once, however the caller spelled it.
    read_as = {plain_name(header): header for header in kinds}
    kept = {name: name if name in kinds else read_as.get(plain_name(name), name) for name in keep}
    kinds = {**dict.fromkeys(kept.values(), "identifier"), **kinds}
    levels = {headers[each.name]: each.levels for each in predictors if each.is_category}
    for batch in read_batches(source, _reading(models[0].reading, headers, layout), kinds, levels=levels):
        yield _scored(tuple(models), batch, headers, kept)


def score_whole(
    models: Sequence[NamedModel],
    source: Source,
    keep: Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    **layout: object,
) -> Scored:
    parts = list(score_batches(models, source, keep, columns, **layout))
    return Scored(
        tuple(models),
        tuple(np.vstack(each) for each in zip(*(part.probabilities for part in parts), strict=True)),
        pd.concat(part.people for part in parts),
        pd.concat(part.kept for part in parts),
        pd.concat(part.notes for part in parts),
        sum((part.flaws for part in parts[1:]), parts[0].flaws),
    )


def score(
    models: Models,
    source: Source,
    model: str,
    *,
    keep: Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    **task: str | None,
) -> pd.DataFrame:
    """Risks for a file or a frame, from a study or a model file. `keep` names columns to carry through, such as
    identifiers. `task` may name an outcome, a predictor set and a cohort.
    """
    parts = score_batches([choose_model(models, model, **task)], source, keep, columns)
    return pd.concat(part.risks() for part in parts).astype({"note": "str"})


def plain_name(header: str) -> str:
    return " ".join(header.replace("_", " ").casefold().split())


def _headers(predictors: Sequence[Input], columns: Mapping[str, str]) -> dict[str, str]:
    headers = {each.name: columns.get(each.name, each.name) for each in predictors}
    if unknown := [name for name in columns if name not in headers]:
        listed = ", ".join(f'"{name}"' for name in headers)
        raise InputError(f'The model has no predictor "{unknown[0]}". Its predictors are {listed}.')
    matched = list(headers.values())
    if twice := [header for header in matched if matched.count(header) > 1]:
        raise InputError(f'The column "{twice[0]}" is matched to more than one predictor. Give each its own column.')
    return headers


def _reading(trained: Reading, headers: Mapping[str, str], layout: Mapping[str, object]) -> Reading:
    """The corrections made to the training file follow each predictor to its column in this one."""
    columns = {headers[name]: given for name, given in trained.columns.items() if name in headers}
    more = layout.get("missing")
    missing = (*trained.missing, *(more if isinstance(more, list | tuple) else ()))
    return trained.changed(**{**layout, "columns": columns, "missing": missing})


def _scored(
    models: tuple[NamedModel, ...], batch: Batch, headers: Mapping[str, str], kept: Mapping[str, str]
) -> Scored:
    def renamed(names: Mapping[str, str]) -> pd.DataFrame:
        return batch.frame[list(names.values())].set_axis(list(names), axis=1)

    predictors, people = predictors_of(models), renamed(headers)
    flaws = {
        each.name: flaws_of(each, people[each.name], batch.unreadable[headers[each.name]].to_numpy())
        for each in predictors
    }
    notes, unscored = row_notes(predictors, flaws, batch.ragged)
    probabilities = tuple(np.where(unscored[:, None], np.nan, each.model.predict(people)) for each in models)
    counts = {name: {flaw: np.count_nonzero(rows) for flaw, rows in each.items()} for name, each in flaws.items()}
    return Scored(models, probabilities, people, renamed(kept), pd.Series(notes, people.index), pd.DataFrame(counts).T)
