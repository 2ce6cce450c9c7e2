"""Subgroups, sites, instability and external validation, where the study has them."""

from dashboard_core.catalogue import TABLES
from dashboard_core.evaluation.results import Results
from dashboard_core.report.content import Heading, Report
from dashboard_core.report.privacy import SMALL_GROUPS
from dashboard_core.report.source import IF_NOT_PEOPLE, ReportSource, main_views
from dashboard_core.robustness.site_tables import site_columns
from dashboard_core.robustness.subgroups import MAIN_METRICS
from dashboard_core.stats.metrics import metrics_in
from dashboard_core.tables.rows import COUNTS
from dashboard_core.wording.words import label_of

MOST_LINES = 36
COUNTED = ("n", "events", "people")


def add_evidence(report: Report, source: ReportSource, results: Results, level: int) -> None:
    """Of several classes, the last is shown: the worst, if they are grades. The workbook has every class."""
    viewed = main_views(results)[-1]
    for title, add in (
        ("Against the original cohort", _external),
        ("Recalibration", _recalibration),
        ("Subgroups", _subgroups),
        ("Sites", _sites),
        ("Instability and optimism", _instability),
    ):
        start = len(report.blocks)
        add(report, source, viewed)
        if len(report.blocks) > start:
            report.blocks.insert(start, Heading(title, level))


def add_case_mix(report: Report, source: ReportSource, results: Results) -> None:
    note = "The original is the rows that trained the models. SMD: standardised mean difference."
    mix = source.table("case_mix", results)
    first = ~mix["variable"].duplicated()
    mix = mix.assign(variable=mix["variable"].where(first, ""), smd=mix["smd"].where(first))
    report.add_table("case_mix", source.titled(TABLES["case_mix"].title, results), mix, note=note)


def _external(report: Report, source: ReportSource, results: Results) -> None:
    _side_by_side(report, source, "external", results)
    source.draw(report, "external", results)


def _recalibration(report: Report, source: ReportSource, results: Results) -> None:
    note = "A recalibrated model has learned from this cohort, so its results are no external validation."
    _side_by_side(report, source, "recalibration", results, note)


def _side_by_side(report: Report, source: ReportSource, name: str, results: Results, note: str = "") -> None:
    table = source.table(name, results)
    shown = table[table["metric"].isin(set(metrics_in("external")) - {"brier"})]
    report.add_table(name, source.titled(TABLES[name].title, results), shown, COUNTS, note)


def _subgroups(report: Report, source: ReportSource, results: Results) -> None:
    for column in source.subgroups:
        table = source.table("subgroups", results, by=column)
        table = table[table["metric"].isin(MAIN_METRICS)]
        title = f"Performance in subgroups of {column}"
        if table["group"].nunique() * (len(results.models) + 1) > MOST_LINES:
            table = table[table["model"] == results.reference]
            title = f"{label_of(results.reference)} in subgroups of {column}"
        shown = table.drop(columns="model") if table["model"].nunique() == 1 else table
        report.add_table("subgroups", source.titled(title, results), shown, note=SMALL_GROUPS)
        source.draw(report, "subgroups", results, table, title)


def _sites(report: Report, source: ReportSource, results: Results) -> None:
    for fit in results.fits:
        for by in site_columns([fit]):
            table = source.table("sites", results.only(fit.name), by=by)
            is_refitted = fit.candidate and results.task.method != "external"
            title = f"{label_of(fit.name)} in each site ({by})" + ", left out in turn" * bool(is_refitted)
            shown, note = table[table["metric"] != "calibration_intercept"], SMALL_GROUPS
            shown = shown.assign(
                **{name: shown[name].astype("Int64").mask(shown["part"] == "prediction") for name in COUNTED}
            )
            if by in source.hidden:
                note = f"The sites are not listed, as they could identify people. {IF_NOT_PEOPLE}"
            report.add_table("sites", source.titled(title, results), shown, ("model", "part", "pooled"), note)
            if (table["part"] == "site").any():
                source.draw(report, "sites", results, table, title)


def _instability(report: Report, source: ReportSource, results: Results) -> None:
    optimism = "Apparent: in the rows that trained the model. Bootstrap error: the Monte Carlo error of the optimism."
    for name, note in (("instability", ""), ("optimism", optimism)):
        report.add_table(name, source.titled(TABLES[name].title, results), source.table(name, results), note=note)
