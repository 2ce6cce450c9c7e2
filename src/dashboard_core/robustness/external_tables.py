"""How does an external cohort differ from the original, and what became of the models' performance?"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from dashboard_core.data.cohort import Cohort, Column
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.views import class_views
from dashboard_core.outcomes.observed import Observed
from dashboard_core.outcomes.task import Task
from dashboard_core.stats.groups import category_smd
from dashboard_core.stats.metrics import METRICS, metrics_in
from dashboard_core.stats.sampling import Sampling
from dashboard_core.study.disclosure import identifying_columns, rare_in_training
from dashboard_core.study.final import FINAL
from dashboard_core.study.robustness import CaseMixLine, OriginalScore, Provenance
from dashboard_core.study.study import Study
from dashboard_core.tables.performance import metric_rows
from dashboard_core.tables.rows import Row, from_rows
from dashboard_core.tables.table_one import describe_groups

ORIGINAL, NEW = "Original", "New"
COLUMNS = "metric estimate lower upper n events note people"
MEASURES = "metric estimate lower upper n events people"


def case_mix(results: Results) -> pd.DataFrame:
    """The rows that trained the models beside the new ones. It has no rows unless the study is external."""
    lines = results.study.provenance.case_mix if results.study.provenance else ()
    return from_rows(
        [asdict(line) for line in lines if line.task == results.task.key], "variable level original new smd"
    )


def external(results: Results) -> pd.DataFrame:
    """Each frozen model on the original's held-out people and on the new cohort."""
    scores = results.study.provenance.scores if results.study.provenance else ()
    wanted, rows = (results.task.key, results.event_view.name), []
    for name in results.models:
        if before := [asdict(each) for each in scores if (each.task, each.view, each.model) == (*wanted, name)]:
            rows += [
                {**row, "tested_on": "Original, held out", "note": "", "people": row["people"] or row["n"]}
                for row in before
            ]
            rows += [{**row, "tested_on": "New cohort"} for row in _measured(results, name)]
    return from_rows(rows, f"model tested_on {COLUMNS}")


def recalibration(results: Results) -> pd.DataFrame:
    """Before and after, on the same people. No one's risk comes from a recalibration that they helped to fit."""
    rows = []
    for fit in results.study.fits_of(results.task):
        if fit.recalibrates and {fit.name, fit.recalibrates} & set(results.models):
            rows += _measured(results, fit.recalibrates) + _measured(results, fit.name)
    return from_rows(rows, f"model {COLUMNS}").drop_duplicates(["model", "metric"], ignore_index=True)


def with_final_as_fit(study: Study) -> Study:
    """Only for validating: each final model comes first, with its method's held-out risks to be compared with."""
    fits = []
    for task in study.tasks:
        if final := study.final(task):
            source, model = study.fit(task, final.source), final.model
            # The intervals of shrunken estimates would mislead.
            parameters = {name: each for name, each in model.parameters.items() if name != "covariance"}
            method = f"{model.method}, fitted on everyone" + " and then shrunk" * bool(final.shrinkage)
            developed = replace(source.developments[-1], model=replace(model, parameters=parameters, method=method))
            fits.append(replace(source, name=FINAL, developments=(developed,), notes=final.notes))
    return replace(study, fits=(*fits, *study.fits), finals=()) if fits else study


def provenance_of(original: Study, validation: Study) -> Provenance:
    """What the validation keeps of the original, worked out while both are at hand."""
    pairs = [(original.task(**dict(new.key)), new) for new in validation.tasks]
    scores = [
        OriginalScore(task.key, view.name, **{key: row[key] for key in ("model", *MEASURES.split())})
        for task, _ in pairs
        for view in class_views(task.target)
        for fit in original.fits_of(task)
        for row in _measured(Results.of(original, task, class_name=view.name), fit.name)
    ]
    lines = [line for task, new in pairs for line in _case_mix(original, task, validation, new)]
    rare: dict[str, tuple[str, ...]] = {}
    for task, _ in pairs:
        for name, levels in rare_in_training(original, task).items():
            rare[name] = tuple(sorted({*rare.get(name, ()), *levels}))
    cohort, identifying = original.cohort, tuple(sorted(identifying_columns(original)))
    return Provenance(
        cohort.name, cohort.fingerprint, original.versions, tuple(scores), tuple(lines), identifying, rare
    )


def is_validation_of(validation: Study, original: Study) -> bool:
    """Whether it judged these very models: it names this file, and has the held-out results that they had in it."""
    kept = validation.provenance
    if not kept or kept.fingerprint != original.cohort.fingerprint:
        return False
    original = with_final_as_fit(original)
    fits = {(fit.task, fit.name) for fit in original.fits}
    for score in (each for each in kept.scores if each.metric in ("auc", "brier")):
        if (score.task, score.model) not in fits:
            return False
        task = original.task(**dict(score.task))
        if score.view not in [view.name for view in class_views(task.target)]:
            return False
        found = Results.of(original, task, class_name=score.view).held_out(score.model).measure(METRICS[score.metric])
        if not np.isclose(found.value, score.estimate, rtol=0, atol=1e-9, equal_nan=True):
            return False
    return True


def _measured(results: Results, model: str) -> list[Row]:
    return metric_rows(results, results.held_out(model), metrics_in("external"))


def _case_mix(original: Study, task: Task, validation: Study, new: Task) -> Iterator[CaseMixLine]:
    trained = task.model_rows
    ours, theirs = task.target.observed(trained), new.target.observed(new.rows)
    outcome = f"Outcome: {task.key.outcome}"
    labels = np.append(ours.labels, theirs.labels)
    stacked = {outcome: pd.Categorical.from_codes(labels, task.target.classes)}
    for name in task.predictors:
        stacked[name] = _end_to_end(
            [original.cohort.frame[name].take(trained), validation.cohort.frame[name].take(new.rows)]
        )
    both = Cohort(pd.DataFrame(stacked), (Column(outcome, "category"), *map(validation.cohort.column, task.predictors)))
    sides = pd.Categorical.from_codes(np.repeat([0, 1], [trained.size, new.rows.size]), [ORIGINAL, NEW])
    sizes = {ORIGINAL: trained.size, NEW: new.rows.size}
    first, second = ours.sampling.enrolled, theirs.sampling.enrolled
    sampling = Sampling(np.append(first.weight, second.weight), np.append(first.person, first.people + second.person))
    described = list(task.predictors if ours.follow_up else stacked)
    for variable, lines in describe_groups(both, described, sides, sampling=sampling).groupby("variable", sort=False):
        for level, cells in lines.groupby("level", sort=False):
            shown = cells.set_index("group")
            before, after = shown["summary"][[ORIGINAL, NEW]]
            yield CaseMixLine(task.key, str(variable), str(level), before, after, float(cells["smd"].iloc[0]))
        missing = shown["missing"].fillna(0)
        if missing.any():
            before, after = (f"{missing[side]:,} ({missing[side] / size:.1%})" for side, size in sizes.items())
            yield CaseMixLine(task.key, str(variable), "missing", before, after, np.nan)
    if ours.follow_up:
        yield from _follow_up_mix(task, outcome, (ours, theirs))


def _follow_up_mix(task: Task, outcome: str, sides: Sequence[Observed]) -> Iterator[CaseMixLine]:
    """Counts of events would only compare the lengths of follow-up."""

    def line(variable: str, level: str, shares: Sequence[float]) -> CaseMixLine:
        smd = category_smd(np.array([[share, 1 - share] for share in shares]))
        return CaseMixLine(task.key, variable, level, f"{shares[0]:.1%}", f"{shares[1]:.1%}", smd)

    each = [(side.sampling, side.follow_up) for side in sides if side.follow_up]
    yield line(outcome, "risk, allowing for censoring", [one.average(ended.event) for one, ended in each])
    if any(ended.competed.any() for _, ended in each):
        yield line(
            "Competing event", "risk, allowing for censoring", [one.average(ended.competed) for one, ended in each]
        )
    yield line("Censored", "before the horizon", [one.enrolled.average(ended.censored_early) for one, ended in each])


def _end_to_end(parts: Sequence[pd.Series]) -> pd.Categorical | np.ndarray:
    return union_categoricals(parts) if isinstance(parts[0].dtype, pd.CategoricalDtype) else np.concatenate(parts)
