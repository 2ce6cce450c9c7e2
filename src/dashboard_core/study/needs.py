"""What a study's models need of another file: columns like those that the study read, and its steps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from dashboard_core.cache import remembered_for
from dashboard_core.data.cohort import Cohort, as_levels
from dashboard_core.data.prepare import inputs
from dashboard_core.outcomes.task import Task
from dashboard_core.recipes.inputs import Input, describe_inputs
from dashboard_core.spec import Kind, Step
from dashboard_core.stats.sampling import Sampling
from dashboard_core.study.study import Study

MOST_CODES, WIDEST_SCALE = 7, 9


@dataclass(frozen=True)
class Expected:
    """A column as the original file had it, before any step, or one that `is_derived` by steps alone.

    A number that took only a few whole values has those as the `levels` of its `summary`.
    """

    kind: Kind
    summary: Input
    is_derived: bool = False
    label: str = ""
    unit: str = ""

    @property
    def name(self) -> str:
        return self.summary.name

    @classmethod
    def of(cls, cohort: Cohort, name: str) -> "Expected":
        is_derived = name not in cohort.as_read.frame
        holder = cohort if is_derived else cohort.as_read
        column = holder.column(name)
        return remembered_for(
            holder,
            ("expected", name),
            lambda: cls(column.kind, _summary(holder, name), is_derived, column.label, column.unit),
        )

    @classmethod
    def of_predictor(cls, predictor: Input) -> "Expected":
        """All that a model file of format 1 can say."""
        if predictor.is_binary and _spans_codes(predictor):
            codes = tuple(as_levels([predictor.low, predictor.high]).categories)
            share = (predictor.mean - predictor.low) / (predictor.high - predictor.low)
            return cls("number", replace(predictor, levels=codes, shares=(1 - share, share)))
        return cls("category" if predictor.is_category else "number", predictor)


def inputs_of(study: Study, task: Task) -> dict[str, Input]:
    """What the task's fitted models read."""
    return {each.name: each for fit in study.fits_of(task) if fit.developments for each in fit.model.inputs}


def expected_of(cohort: Cohort, steps: Sequence[Step], names: Iterable[str]) -> tuple[Expected, ...]:
    """These columns, and every one that the steps read."""
    every = dict.fromkeys([*names, *(name for step in steps for name in inputs(step))])
    return tuple(Expected.of(cohort, name) for name in every)


def _spans_codes(summary: Input) -> bool:
    return summary.high - summary.low <= WIDEST_SCALE


def _summary(cohort: Cohort, name: str) -> Input:
    values, kind = cohort.frame[name], cohort.column(name).kind
    if kind not in ("number", "category"):
        return Input(name, False, 0.0, 1.0)
    summary = describe_inputs(values.to_frame(name), Sampling.of(len(values)))[0]
    if kind == "number" and (not _spans_codes(summary) or values.nunique() > MOST_CODES or (values % 1).any()):
        return summary
    shares = values.pipe(as_levels).value_counts() / max(values.count(), 1)
    levels = tuple(shares.index)
    fill = float(shares.argmax()) if kind == "category" and levels else summary.fill
    return replace(summary, levels=levels, shares=tuple(shares.tolist()), fill=fill)
