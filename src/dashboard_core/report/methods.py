"""The methods section, written from what the study really ran."""

from collections.abc import Callable, Iterable, Iterator

from dashboard_core.data.cohort import number_text
from dashboard_core.data.filters import describe
from dashboard_core.data.prepare import in_words
from dashboard_core.evaluation.results import Results
from dashboard_core.learners import model_label
from dashboard_core.outcomes.task import Task
from dashboard_core.phrases import listed
from dashboard_core.report.content import Heading, Paragraph
from dashboard_core.report.model_words import model_sentence, preparation
from dashboard_core.report.source import ReportSource
from dashboard_core.spec import Outcome
from dashboard_core.stats.loess import DEFAULT_SPAN
from dashboard_core.stats.metrics import AUC_INTERVALS, SLOPE_METHODS
from dashboard_core.study.study import Fit
from dashboard_core.tables.tested import people_words, weighting
from dashboard_core.wording.words import number_words

Paragraphs = Iterator[Paragraph]


def methods(source: ReportSource) -> list[Heading | Paragraph]:
    """A topic with nothing to say has no heading."""
    blocks: list[Heading | Paragraph] = []
    for title, write in TOPICS.items():
        if paragraphs := list(dict.fromkeys(write(source))):
            blocks += [Heading(title, 2), *paragraphs]
    return blocks


def _participants(source: ReportSource) -> Paragraphs:
    study, keys = source.study, [results.task.key for results in source.tasks]
    sentences = [f"The data were the {len(study.cohort):,} rows of {study.cohort.name or 'one file'}."]
    for kind, entries, used in (
        ("cohort", study.spec.cohorts, {key.cohort for key in keys}),
        ("predictor set", study.spec.predictor_sets, {key.predictor_set for key in keys}),
    ):
        for entry in entries:
            if entry.filters and entry.name in used:
                conditions = listed([describe(each) for each in entry.filters])
                sentences.append(f'The {kind} "{entry.name}" was limited to rows where {conditions}.')
    needed = " or ".join(
        [
            "the outcome",
            *study.spec.risk_columns,
            *study.spec.score_columns,
            *filter(None, [study.spec.validation.weight_column]),
        ]
    )
    sentences.append(f"Any row without a value for {needed} was excluded. Outcomes were never imputed.")
    yield Paragraph(" ".join(sentences))
    yield _gap("the source of the data, the setting, the dates, eligibility, treatments, and ethical approval.")


def _steps(source: ReportSource) -> Paragraphs:
    if steps := source.study.spec.prepare:
        yield Paragraph(
            "These steps were taken in turn, before any analysis. None used one person's values for another."
        )
        yield from (Paragraph(in_words(step), f"Step {number}", "bullet") for number, step in enumerate(steps, 1))


def _outcomes(source: ReportSource) -> Paragraphs:
    tasks = {results.task.key.outcome: results.task for results in source.tasks}
    for name, task in tasks.items():
        yield Paragraph(_definition(source.study.spec.outcome(name), task), name * (len(tasks) > 1))
    yield _gap("how and when the outcome was assessed, and whether its assessors were blinded.")


def _definition(outcome: Outcome, task: Task) -> str:
    target, classes = task.target, task.target.classes
    if outcome.any_of:
        return f"The event was any of: {'; '.join(map(describe, outcome.any_of))}."
    if outcome.cuts:
        cuts = listed([number_text(cut) for cut in sorted(outcome.cuts)])
        words = (
            f"The measurement {outcome.column} was cut at {cuts}, with {outcome.worse} values worse; a value equal to "
            f"a cut fell in the band above it. From best to worst, the grades were {listed(classes)}."
        )
    elif outcome.is_cut:
        words = f"The event was a value of {outcome.column} {classes[1]}."
    elif len(classes) == 2:
        words = f'The event was {outcome.column} recorded as "{classes[1]}".'
    else:
        order = "from best to worst" if target.ordered else "in no order"
        words = f"The classes of {outcome.column} were, {order}, {listed(classes)}."
    if target.season:
        words += (
            f" Before the cut, a yearly sine and cosine wave in {outcome.season_column} was fitted to everyone in the "
            "file and subtracted from the measurement."
        )
    return words


def _predictors(source: ReportSource) -> Paragraphs:
    with_predictors = [results for results in source.tasks if results.task.predictors]
    lists = {(results.task.key.predictor_set, results.task.predictors) for results in with_predictors}
    sets_differ_by_outcome = len(lists) > len({name for name, _ in lists})
    for results in with_predictors:
        key, names = results.task.key, results.task.predictors
        lead = f"{key.predictor_set}, for {key.outcome}" if sets_differ_by_outcome else key.predictor_set
        counted = "The one predictor was" if len(names) == 1 else f"The {len(names):,} candidate predictors were"
        yield Paragraph(f"{counted} {listed(names)}.", lead if len(lists) > 1 else "")
    if with_predictors:
        yield _gap("why these predictors were chosen, and how and when each was measured.")


def _sample_size(source: ReportSource) -> Paragraphs:
    for results in source.tasks:
        for statement in source.table("sample_size", results)["statement"]:
            yield Paragraph(statement, source.name_of(results))
    yield _gap("how the size of the study was arrived at.")


def _preparation(source: ReportSource) -> Paragraphs:
    paragraphs = list(preparation([fit for fit in _fits(source) if not fit.recalibrates]))
    yield from map(Paragraph, paragraphs)
    if paragraphs:
        rows = "the original training rows" if source.study.provenance else "training rows alone"
        yield Paragraph(f"Each of these steps was learned from {rows}, and applied unchanged to the rows tested.")


def _models(source: ReportSource) -> Paragraphs:
    study, fits = source.study, [fit for fit in _fits(source) if not fit.recalibrates]
    for name in dict.fromkeys(fit.name for fit in fits):
        own = [fit for fit in fits if fit.name == name]
        yield Paragraph(model_sentence(own, study.spec), model_label(name), "bullet")
    absent = [name for task in source.chosen for name in study.spec.model_names if not _has(source, task, name)]
    if absent:
        where = " for at least one outcome, predictor set or cohort" * (len(source.chosen) > 1)
        names = listed([model_label(name) for name in dict.fromkeys(absent)])
        yield Paragraph(f"Also planned, but with no result{where}: {names}.")


def _has(source: ReportSource, task: Task, name: str) -> bool:
    return any(fit.name == name for fit in source.study.fits_of(task))


def _record(source: ReportSource) -> Paragraphs:
    if words := source.study.record.in_words():
        yield Paragraph(f"{words} Only designs that were run in the same dashboard workspace are counted.")
    else:
        yield _gap("how many other designs were tried on these people, and whether this one was planned beforehand.")


def _validation(source: ReportSource) -> Paragraphs:
    designs: dict[str, list[str]] = {}
    for results in source.tasks:
        designs.setdefault(_design(results), []).append(results.task.key.outcome)
    for words, outcomes in designs.items():
        yield Paragraph(words, listed(list(dict.fromkeys(outcomes))) if len(designs) > 1 else "")


def _design(results: Results) -> str:
    study, task = results.study, results.task
    validation = study.spec.validation
    if study.provenance:
        return (
            f"This is an external validation of models developed on {study.provenance.cohort_name or 'another file'}. "
            "They were frozen, and applied to every eligible row of the new file with no refitting or tuning."
        )
    if task.method == "given":
        return "No model was trained. The existing risks were judged on every eligible row."
    if validation.split_column:
        words = f'The column "{validation.split_column}" divided the rows into a training set and a test set.'
    elif validation.test_if:
        words = (
            f"Rows where {listed(map(describe, validation.test_if))} were the test set, and the rest the training set."
        )
    elif task.method == "holdout":
        words = f"A random {validation.test_share:.0%} of people, stratified by outcome, was held out as a test set."
    else:
        repeated = f", repeated {validation.repeats} times with results averaged" * (validation.repeats > 1)
        words = (
            f"Performance was estimated by nested {validation.folds}-fold cross-validation, stratified by outcome"
            f"{repeated}. Preparation and tuning were redone within each training fold, and the final models were "
            "then developed on everyone."
        )
    if task.method == "holdout":
        words += " The test set played no part in preparation or tuning, and the models tested are the final ones."
    if validation.id_column:
        words += f" Rows that shared a value of {validation.id_column} stayed on one side of every split."
    elif task.target.observed(task.rows).sampling.has_repeats:
        words += " Exact copies of a row counted as one person and stayed on one side of every split."
    return f"{words} All models shared the same splits."


def _measures(source: ReportSource) -> Paragraphs:
    spec, fits = source.study.spec, _fits(source)
    interval = spec.auc_interval if all(each.observed.sampling.is_plain for each in source.tasks) else "delong"
    sentences = [
        "Discrimination was measured by the area under the ROC curve (AUC), with an interval by "
        f"{AUC_INTERVALS[interval].method}."
    ]
    if has_risks := any(fit.held_out[0].is_risk for fit in fits):
        sentences += [
            "Calibration was judged by the ratio of observed to expected events (O:E), the calibration intercept, the "
            f"calibration slope ({SLOPE_METHODS[spec.slope_method].method}), the integrated calibration index "
            f"(ICI) and a loess curve (span {DEFAULT_SPAN:g}); overall accuracy by the Brier score and log loss; and "
            "clinical usefulness by net benefit, against acting on everyone and on no one.",
            "People were flagged if their risk was at or above a threshold. Sensitivity, specificity and predictive "
            f"values, with Wilson intervals, are given at {_thresholds(source)}.",
        ]
    if any(results.view is None for results in source.tasks):
        ordered = any(results.task.target.ordered for results in source.tasks)
        sentences.append(
            "With more than two classes, models were ranked by log loss over all classes and compared by a paired "
            "test of it. Each class was also judged against the rest."
            + " Ordered grades were judged by the ranked probability score too, and as each grade or worse."
            * ordered
        )
    yield Paragraph(" ".join(sentences))
    yield Paragraph(" ".join(_comparisons(source, has_risks)))


def _thresholds(source: ReportSource) -> str:
    if not source.thresholds:
        return "thresholds of 50% and of the rounded prevalence"
    chosen = listed([number_words("threshold", each) for each in source.thresholds])
    return f"{'thresholds' if len(source.thresholds) > 1 else 'a threshold'} of {chosen}"


def _comparisons(source: ReportSource, has_risks: bool) -> Iterator[str]:
    if references := [model_label(results.reference) for results in source.tasks if len(results.models) > 1]:
        others = ", the integrated discrimination improvement (IDI) and the difference in Brier score" * has_risks
        yield (
            f"Models were compared with {' or '.join(dict.fromkeys(references))} on the same people, by DeLong's "
            f"paired test of the AUC{others}. Holm's method adjusted p-values for the number of comparisons."
        )
    if any(len(source.table("predictor_set_comparison", results)) for results in source.tasks):
        yield "Predictor sets were compared with the first set in the same way, among those tested with both."
    if source.in_detail and any(fit.developments for fit in _fits(source)):
        yield "A predictor's importance was the rise in log loss among those tested when its values were shuffled."
    yield "Intervals are 95% and tests two-sided."
    if any(results.task.method == "cv" for results in source.tasks):
        yield (
            "Under cross-validation with K folds, the variance of a difference between models was multiplied by "
            "1 + K / (K - 1) (Nadeau and Bengio 2003). For one model, the addition was scaled by the share of the "
            "standard deviation of its log odds that came from the choice of training rows."
        )


def _people_and_weights(source: ReportSource) -> Paragraphs:
    spec = source.study.spec
    for results in source.tasks:
        sampling, sentences = results.task.target.observed(results.task.rows).sampling, []
        if sampling.has_repeats:
            sentences.append(f"The analysis had {people_words(sampling)}, and every row counted in the estimates.")
        if words := weighting(spec, results.task.key.outcome):
            trained = "Preparation, fitting, tuning and all" if results.task.method in ("holdout", "cv") else "All"
            sentences.append(
                f"{trained} estimates were {words}, for an effective sample size (Kish) of "
                f"{sampling.effective_size():,.0f}. Counts are unweighted. Strata and sampling units were not used."
            )
        if sentences:
            summed = ", summed within person (for the AUC, as Obuchowski 1997)" * sampling.has_repeats
            sentences.append(
                f"Variances came from each row's influence on the estimate{summed}. Regression coefficients had "
                "sandwich variances, and Wilson intervals used effective counts (Korn and Graubard 1998)."
            )
            yield Paragraph(" ".join(sentences), source.name_of(results))


def _further_checks(source: ReportSource) -> Paragraphs:
    if source.subgroups:
        yield Paragraph(f"The same risks were judged within groups of {listed(source.subgroups)}.", "Subgroups")
    for fit in _fits(source):
        name = model_label(fit.name)
        for sites in fit.sites:
            pooled = "Sites' results were pooled with random effects, with a prediction interval for a new site."
            yield Paragraph(f"{sites.method} {pooled}", f"{name}, by {sites.column}")
        if fit.instability:
            yield Paragraph(fit.instability.method, f"Instability of {name}")
        if fit.recalibrates:
            yield Paragraph(next(note for note in reversed(fit.notes) if "recalibrated on" in note), "Recalibration")


def _software(source: ReportSource) -> Paragraphs:
    versions = source.study.versions
    tool = " ".join(filter(None, ["cohortbench", versions.get("cohortbench")]))
    python = f" on Python {versions['python']}" if "python" in versions else ""
    yield Paragraph(
        f"The analysis used {tool}{python}, with the random seed {source.study.spec.seed}. The supplement gives the "
        "libraries' versions, the data's fingerprint and the full study design."
    )


def _fits(source: ReportSource) -> list[Fit]:
    return [fit for results in source.tasks for fit in results.fits]


def _gap(words: str) -> Paragraph:
    return Paragraph(f"[Author: describe {words}]", style="author")


TOPICS: dict[str, Callable[[ReportSource], Iterable[Paragraph]]] = {
    "Data and participants": _participants,
    "Preparing the file": _steps,
    "Outcome": _outcomes,
    "Predictors": _predictors,
    "People and weights": _people_and_weights,
    "Sample size": _sample_size,
    "Missing data and preparation": _preparation,
    "Models": _models,
    "Validation": _validation,
    "Designs tried": _record,
    "Measures of performance": _measures,
    "Further checks": _further_checks,
    "Software": _software,
}
