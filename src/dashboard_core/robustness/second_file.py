"""Reading a second file in a study's own terms: the same names, kinds, levels and classes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from dashboard_core.data.cohort import Cohort, Column, as_levels
from dashboard_core.data.filters import MOST_LEVELS_LISTED
from dashboard_core.data.read import Source, read_batches, sheet_names
from dashboard_core.errors import InputError
from dashboard_core.outcomes.targets import observe, with_sampling
from dashboard_core.outcomes.task import Target, Task
from dashboard_core.phrases import quoted
from dashboard_core.spec import Reading, StudySpec
from dashboard_core.study.study import Study


def reading_for(study: Study, source: Source) -> Reading:
    """The study's corrections to its columns, without what was particular to the layout of its own file."""
    reading = study.cohort.reading
    return reading.changed(header_row=None, sheet=reading.sheet if reading.sheet in sheet_names(source) else None)


def columns_needed(study: Study, task: Task) -> list[str]:
    spec, outcome = study.spec, study.spec.outcome(task.key.outcome)
    filters = [*outcome.any_of, *(condition for _, condition in spec.filters(task.key))]
    names = [outcome.column, outcome.season_column, *(each.column for each in filters), *task.predictors]
    return [name for name in dict.fromkeys(names) if name]


def read_matched(
    original: Cohort, source: Source, reading: Reading, names: Sequence[str], file_name: str
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """These columns as the original's were read, and which cells could not be. A file that lacks any is refused."""
    kinds = {name: original.column(name).kind for name in names}
    levels = {name: list(original.frame[name].cat.categories) for name in names if kinds[name] == "category"}
    batches = list(read_batches(source, reading, kinds, file_name, levels))
    frame = pd.concat([batch.frame for batch in batches])
    for name, known in levels.items():
        # The original's levels stay even where no one has them, so that a filter or an outcome can still name them.
        values = union_categoricals([batch.frame[name] for batch in batches]).remove_unused_categories()
        frame[name] = values.set_categories(list(dict.fromkeys([*known, *values.categories])))
    return frame, pd.concat([batch.unreadable for batch in batches])


def with_columns(cohort: Cohort, original: Cohort, matched: pd.DataFrame) -> Cohort:
    """The file's other columns stay as they were read, to serve as subgroups and sites."""
    columns = {column.name: column for column in cohort.columns}
    columns |= {name: Column(name, original.column(name).kind, original.column(name).label) for name in matched}
    frame = pd.DataFrame({name: (matched if name in matched else cohort.frame)[name] for name in columns})
    return replace(cohort, frame=frame, columns=tuple(columns.values()))


def target_in(cohort: Cohort, spec: StudySpec, study: Study, task: Task) -> Target:
    """The task's outcome in the new cohort, with the same classes in the same order, whichever of them it has."""
    outcome, known = spec.outcome(task.key.outcome), task.target
    marker = cohort.frame.get(outcome.marker)
    has_marker = marker is not None and pd.api.types.is_float_dtype(marker)
    if outcome.column is None or outcome.is_cut:
        return observe(cohort, spec, outcome if has_marker else outcome.changed(marker=None))
    before = as_levels(study.cohort.frame[outcome.column])
    codes, firsts = np.unique(before.codes, return_index=True)
    label_of = {
        before.categories[code]: known.labels[row] for code, row in zip(codes, firsts, strict=True) if code >= 0
    }
    values = as_levels(cohort.frame[outcome.column]).remove_unused_categories()
    if strange := [level for level in values.categories if level not in label_of]:
        expected = f" ({quoted(list(label_of))})" if len(label_of) <= MOST_LEVELS_LISTED else ""
        raise InputError(
            f'"{outcome.column}" has {len(strange):,} value{"s" * (len(strange) > 1)} that the original file did not. '
            f"Recode to the original's levels{expected}, or leave those cells empty."
        )
    labels = np.array([*(label_of[level] for level in values.categories), -1])[values.codes]
    values = marker.to_numpy() if marker is not None and has_marker else None
    target = replace(known, labels=labels, marker_name=outcome.marker if has_marker else None, marker=values)
    return with_sampling(target, cohort, spec, outcome)
