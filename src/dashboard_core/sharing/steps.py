"""A model's preparation steps, and its account of the columns behind them, with nothing that names a person."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from dashboard_core.data.people import MOST_LEVELS_NAMED
from dashboard_core.data.prepare import needed
from dashboard_core.outcomes.task import Task
from dashboard_core.spec import Step
from dashboard_core.study.disclosure import WITHHELD_LEVEL, as_read_study, rare_levels
from dashboard_core.study.model_file import NamedModel
from dashboard_core.study.needs import Expected
from dashboard_core.study.study import Study

Withheld = Mapping[str, Collection[str]]
OTHER_LEVELS = f"{WITHHELD_LEVEL}0)"


def steps_of(*models: NamedModel) -> tuple[Step, ...]:
    return needed(models[0].steps, [each.name for named in models for each in named.model.inputs])


def levels_to_withhold(study: Study, task: Task, expected: Sequence[Expected]) -> dict[str, set[str]]:
    """From each long list, all but the levels that several of the training people had."""
    withheld, as_read = {}, as_read_study(study)
    for each in (each for each in expected if each.kind == "category" and len(each.summary.levels) > MOST_LEVELS_NAMED):
        holder = study if each.is_derived else as_read
        had = set(holder.cohort.frame[each.name].take(task.model_rows).dropna().unique())
        elsewhere = study.provenance.rare_levels.get(each.name, ()) if study.provenance else ()
        withheld[each.name] = {*each.summary.levels} - had | {
            *rare_levels(holder, each.name, task.model_rows),
            *elsewhere,
        }
    return {name: levels for name, levels in withheld.items() if levels}


def masked(study: Study, safe: Study, steps: Sequence[Step]) -> tuple[Step, ...]:
    """The steps as they stand in `safe`, which is the study without its identifiers."""
    return tuple(safe.spec.prepare[study.cohort.steps.index(step)] for step in steps)


def works_masked(step: Step, masked: Step) -> bool:
    """Someone whose level is withheld may come out as unseen, which is noted, but never as another level."""
    lost = {new for old, new in step.levels.items() if old not in masked.levels}
    return masked == step or (bool(masked.levels) and (step.otherwise is None or lost <= {step.otherwise}))


def with_only(named: NamedModel, steps: tuple[Step, ...], read: Collection[str], withheld: Withheld) -> NamedModel:
    """With these steps, and the account of these columns."""
    columns = {name: given.changed(levels=()) for name, given in named.reading.columns.items() if name in read}
    return replace(
        named,
        steps=steps,
        expected=tuple(
            _column_without(each, withheld.get(each.name, ())) for each in named.expected if each.name in read
        ),
        reading=named.reading.for_another_file().changed(columns=columns),
        matchings=(),
    )


def _column_without(column: Expected, rare: Collection[str]) -> Expected:
    if not rare:
        return column
    summary = column.summary
    shares = {level: share for level, share in zip(summary.levels, summary.shares, strict=True) if level not in rare}
    shares[OTHER_LEVELS] = max(1 - sum(shares.values()), 0.0)
    commonest = list(shares.values()).index(max(shares.values()))
    return replace(
        column, summary=replace(summary, levels=tuple(shares), shares=tuple(shares.values()), fill=commonest)
    )
