"""The methods' words for subgroups, sites, bootstrap rebuilds, external validation and recalibration."""

from dashboard_core.data.cohort import number_text
from dashboard_core.learners import model_label
from dashboard_core.phrases import listed
from dashboard_core.report import design_words
from dashboard_core.report.content import Paragraph, Paragraphs, gap
from dashboard_core.report.source import ReportSource, main_views
from dashboard_core.robustness.instability_tables import UNSETTLED
from dashboard_core.robustness.site_tables import FEWEST_TO_POOL, SCALES, sites_pooled
from dashboard_core.stats import pooling
from dashboard_core.stats.metrics import METRICS
from dashboard_core.wording.words import in_a_sentence


def subgroups(source: ReportSource) -> Paragraphs:
    if not source.subgroups:
        return
    words = (
        f"The same risks were judged within groups of {listed(_grouping(source, name) for name in source.subgroups)}, "
        "with no refitting. People with no value were a group of their own. Differences between groups were not tested."
    )
    for each in source.validations:
        if absent := [name for name in source.subgroups if name not in each.subgroups]:
            words += f" In {each.label}, there are no groups of {listed(absent)}."
    yield Paragraph(words, "Subgroups")
    yield gap("whether these subgroups were chosen before the results were seen.")


def _grouping(source: ReportSource, column: str) -> str:
    cuts = {tuple(sorted(set(source.bands(column, results) or ()))) for results in source.tasks}
    if not any(cuts):
        return column
    quartiles = ["the rounded quartiles of those tested"] * (column not in dict(source.choices.bands))
    at = [listed(map(number_text, each)) for each in cuts if len(cuts) == 1]
    return f"{column} (cut at {', '.join([*at, *quartiles])})"


def sites(source: ReportSource) -> Paragraphs:
    checked = [
        (each, main_views(results)[-1], fit, found)
        for each in source.cohorts
        for results in each.tasks
        for fit in results.fits
        for found in fit.sites
    ]
    for each, viewed, fit, found in checked:
        pooled = _pooled(sites_pooled(viewed, fit.name, found), len(found.names))
        yield Paragraph(f"{found.method} {pooled}", each.titled(f"{model_label(fit.name)} by {found.column}", viewed))
    if checked:
        scales: dict[str, list[str]] = {}
        for key, scale in SCALES.items():
            scales.setdefault(scale.name, []).append(key)
        followed = f" If any were censored, {FEWEST_TO_POOL} had to reach the horizon event-free." * any(
            results.task.target.follow_up for results in source.tasks
        )
        on = listed(f"on the {name} scale for {_measures(keys)}" for name, keys in scales.items())
        yield Paragraph(
            f"A site was pooled if it had at least {FEWEST_TO_POOL} people with the outcome, {FEWEST_TO_POOL} without, "
            f"and a standard error.{followed} Pooling was by {pooling.METHOD}. It was done {on}.",
            "Pooling of sites",
        )


def _pooled(counts: dict[str, int], sites: int) -> str:
    by_count: dict[int, list[str]] = {}
    for key, count in counts.items():
        by_count.setdefault(count if count > 1 else 0, []).append(key)
    parts = [f"{count or 'none'}" + f" for {_measures(keys)}" * (len(by_count) > 1) for count, keys in by_count.items()]
    return f"Of the {sites:,} sites, the number pooled was {listed(parts)}."


def _measures(keys: list[str]) -> str:
    return "the " + listed(in_a_sentence(METRICS[key].label) for key in keys)


def instability(source: ReportSource) -> Paragraphs:
    checked = [(results, fit) for results in source.tasks for fit in results.fits if fit.instability]
    for results, fit in checked:
        assert fit.instability is not None
        yield Paragraph(fit.instability.method, source.titled(f"Rebuilds of {model_label(fit.name)}", results))
    if checked:
        yield Paragraph(
            "It was the mean absolute difference between a person's rebuilt risks and their own (Riley and Collins "
            "2023), and the share of rebuilds that put them on the other side of a threshold. A decision was called "
            f"unsettled if that share was above {UNSETTLED:.0%}.",
            "Instability",
        )
    if any(len(source.table("optimism", results)) for results, _ in checked):
        yield Paragraph(
            "For regression models, it was the mean over the rebuilds of performance in the bootstrap sample less "
            "that in the training rows, and was subtracted from the model's apparent performance in the training rows "
            "(Harrell et al. 1996). The calibration slope had a free intercept.",
            "Optimism",
        )


def external(source: ReportSource) -> Paragraphs:
    if source.validations:
        yield Paragraph(
            "The final models were frozen, and applied to every eligible row of each new file with no refitting or "
            "tuning. Eligibility, the outcome and the measures of performance were as in development, and missing "
            "predictors were filled in as the models had learned in training."
        )
    for each in source.validations:
        notes = [note for results in each.tasks for note in results.task.notes]
        words = [f"The file had {len(each.study.cohort):,} rows.", *dict.fromkeys(notes)]
        yield Paragraph(" ".join(words), each.label)
        for said in design_words.people_and_weights(each):
            yield Paragraph(said.text, " · ".join(filter(None, [each.label, said.lead])))
    if source.study.provenance or source.validations:
        yield Paragraph(
            "Case mix was compared with the rows that trained the models by standardised mean differences, and "
            "performance with that in the original's held-out people."
        )
        yield gap("the source, setting and dates of each new cohort, and how its measurements differed.")


def recalibration(source: ReportSource) -> Paragraphs:
    for each in source.cohorts:
        for results in each.tasks:
            for fit in (fit for fit in results.fits if fit.recalibrates):
                words = next(note for note in reversed(fit.notes) if "recalibrated on" in note)
                yield Paragraph(words, each.titled("Recalibration", results))
