"""The methods' words for a study's design: who took part, the outcome, the predictors, the models and the split."""

from dashboard_core.data.cohort import number_text
from dashboard_core.data.filters import describe
from dashboard_core.data.prepare import in_words
from dashboard_core.evaluation.results import Results
from dashboard_core.learners import model_label
from dashboard_core.outcomes.task import Task
from dashboard_core.phrases import listed
from dashboard_core.report import model_words, time_words
from dashboard_core.report.content import Paragraph, Paragraphs, gap
from dashboard_core.report.source import ReportSource
from dashboard_core.tables.tested import people_words, weighting


def participants(source: ReportSource) -> Paragraphs:
    study, keys = source.study, [results.task.key for results in source.tasks]
    data = "development data" if source.validations else "data"
    sentences = [f"The {data} were the {len(study.cohort):,} rows of {study.cohort.name or 'one file'}."]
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
    yield gap("the source of the data, the setting, the dates, eligibility, treatments, and ethical approval.")


def steps(source: ReportSource) -> Paragraphs:
    if steps := source.study.spec.prepare:
        yield Paragraph(
            "These steps were taken in turn, before any analysis. None used one person's values for another."
        )
        yield from (Paragraph(in_words(step), f"Step {number}", "bullet") for number, step in enumerate(steps, 1))


def outcomes(source: ReportSource) -> Paragraphs:
    tasks = {results.task.key.outcome: results.task for results in source.tasks}
    for name, task in tasks.items():
        yield Paragraph(_definition(source, task), name * (len(tasks) > 1))
    yield gap("how and when the outcome was assessed, and whether its assessors were blinded.")


def _definition(source: ReportSource, task: Task) -> str:
    outcome, target, classes = source.study.spec.outcome(task.key.outcome), task.target, task.target.classes
    if target.follow_up:
        return time_words.definition(outcome, target.follow_up, source.study.cohort)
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


def predictors(source: ReportSource) -> Paragraphs:
    with_predictors = [results for results in source.tasks if results.task.predictors]
    lists = {(results.task.key.predictor_set, results.task.predictors) for results in with_predictors}
    sets_differ_by_outcome = len(lists) > len({name for name, _ in lists})
    for results in with_predictors:
        key, names = results.task.key, results.task.predictors
        lead = f"{key.predictor_set}, for {key.outcome}" if sets_differ_by_outcome else key.predictor_set
        counted = "The one predictor was" if len(names) == 1 else f"The {len(names):,} candidate predictors were"
        yield Paragraph(f"{counted} {listed(names)}.", lead if len(lists) > 1 else "")
    if with_predictors:
        yield gap("why these predictors were chosen, and how and when each was measured.")


def sample_size(source: ReportSource) -> Paragraphs:
    for results in source.tasks:
        for statement in source.table("sample_size", results)["statement"]:
            yield Paragraph(statement, source.name_of(results))
    yield gap("how the size of the study was arrived at.")


def preparation(source: ReportSource) -> Paragraphs:
    paragraphs = list(model_words.preparation([fit for fit in source.fits if not fit.recalibrates]))
    yield from map(Paragraph, paragraphs)
    if paragraphs:
        rows = "the original training rows" if source.study.provenance else "training rows alone"
        yield Paragraph(f"Each of these steps was learned from {rows}, and applied unchanged to the rows tested.")


def models(source: ReportSource) -> Paragraphs:
    study, fits = source.study, [fit for fit in source.fits if not fit.recalibrates]
    for name in dict.fromkeys(fit.name for fit in fits):
        own = [fit for fit in fits if fit.name == name]
        yield Paragraph(model_words.model_sentence(own, study), model_label(name), "bullet")
    absent = [name for task in source.chosen for name in study.spec.model_names if not _has(source, task, name)]
    if absent:
        where = " for at least one outcome, predictor set or cohort" * (len(source.chosen) > 1)
        names = listed([model_label(name) for name in dict.fromkeys(absent)])
        yield Paragraph(f"Also planned, but with no result{where}: {names}.")


def _has(source: ReportSource, task: Task, name: str) -> bool:
    return any(fit.name == name for fit in source.study.fits_of(task))


def record(source: ReportSource) -> Paragraphs:
    if words := source.study.record.in_words():
        yield Paragraph(f"{words} Only designs that were run in the same dashboard workspace are counted.")
    else:
        yield gap("how many other designs were tried on these people, and whether this one was planned beforehand.")


def validation(source: ReportSource) -> Paragraphs:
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
    if not validation.is_split_given and any(each.rows.size < (each.target.labels >= 0).sum() for each in study.tasks):
        words += (
            " The split was made once, among everyone in the file with an outcome, and each cohort kept its part. "
            "Within a cohort, the shares tested and with the outcome therefore vary by chance."
        )
    if task.method == "holdout":
        words += " The test set played no part in preparation or tuning, and the models tested are the final ones."
    if validation.id_column:
        words += f" Rows that shared a value of {validation.id_column} stayed on one side of every split."
    elif task.target.observed(task.rows).sampling.has_repeats:
        words += " Exact copies of a row counted as one person and stayed on one side of every split."
    return f"{words} All models shared the same splits."


def people_and_weights(source: ReportSource) -> Paragraphs:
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


def software(source: ReportSource) -> Paragraphs:
    versions = source.study.versions
    tool = " ".join(filter(None, ["cohortbench", versions.get("cohortbench")]))
    python = f" on Python {versions['python']}" if "python" in versions else ""
    yield Paragraph(
        f"The analysis used {tool}{python}, with the random seed {source.study.spec.seed}. The supplement gives the "
        "libraries' versions, the data's fingerprint and the full study design."
    )
