"""The methods' words for subgroups, sites, bootstrap rebuilds, external validation and recalibration."""

from dashboard_core.learners import model_label
from dashboard_core.phrases import listed
from dashboard_core.report.content import Paragraph, Paragraphs
from dashboard_core.report.source import ReportSource, main_views
from dashboard_core.robustness.instability_tables import UNSETTLED
from dashboard_core.robustness.site_tables import FEWEST_TO_POOL, SCALES, sites_pooled
from dashboard_core.stats import pooling
from dashboard_core.stats.metrics import METRICS
from dashboard_core.wording.words import in_a_sentence


def subgroups(source: ReportSource) -> Paragraphs:
    if source.subgroups:
        yield Paragraph(f"The same risks were judged within groups of {listed(source.subgroups)}.", "Subgroups")


def sites(source: ReportSource) -> Paragraphs:
    checked = [(results, fit, found) for results in source.tasks for fit in results.fits for found in fit.sites]
    for results, fit, found in checked:
        viewed = main_views(results)[-1]
        pooled = _pooled(sites_pooled(viewed, fit.name, found), len(found.names))
        yield Paragraph(f"{found.method} {pooled}", source.titled(f"Sites of {model_label(fit.name)}", viewed))
    if checked:
        scales: dict[str, list[str]] = {}
        for key, scale in SCALES.items():
            scales.setdefault(scale.name, []).append(key)
        on = listed(f"on the {name} scale for {_measures(keys)}" for name, keys in scales.items())
        yield Paragraph(
            f"A site was pooled if it had at least {FEWEST_TO_POOL} people with the outcome, {FEWEST_TO_POOL} without, "
            f"and a standard error. Pooling was by {pooling.METHOD}. It was done {on}.",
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
    if source.study.provenance:
        yield Paragraph(
            "Case mix was compared with the rows that trained the models by standardised mean differences, and "
            "performance with that in the original's held-out people."
        )


def recalibration(source: ReportSource) -> Paragraphs:
    for fit in source.fits:
        if fit.recalibrates:
            yield Paragraph(next(note for note in reversed(fit.notes) if "recalibrated on" in note), "Recalibration")
