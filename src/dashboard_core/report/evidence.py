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


def add_evidence(report: Report, source: ReportSource, results: Results, level: int) -> None:
    """Of several classes, the last is shown: the worst, if they are grades. The workbook has every class."""
    viewed = main_views(results)[-1]
    for title, add in (
        ("External validation", _external),
        ("Subgroups", _subgroups),
        ("Sites", _sites),
        ("Instability and optimism", _instability),
    ):
        start = len(report.blocks)
        add(report, source, viewed)
        if len(report.blocks) > start:
            report.blocks.insert(start, Heading(title, level))


def _external(report: Report, source: ReportSource, results: Results) -> None:
    whole = Results.of(source.study, results.task)
    note = "The original is the rows that trained the models. SMD: standardised mean difference."
    title = source.titled(TABLES["case_mix"].title, whole)
    mix = source.table("case_mix", whole)
    first = ~mix["variable"].duplicated()
    mix = mix.assign(variable=mix["variable"].where(first, ""), smd=mix["smd"].where(first))
    report.add_table("case_mix", title, mix, note=note)
    for name in ("external", "recalibration"):
        table = source.table(name, results)
        shown = table[table["metric"].isin(set(metrics_in("external")) - {"brier"})]
        report.add_table(name, source.titled(TABLES[name].title, results), shown, COUNTS)
    source.draw(report, "external", results)


def _subgroups(report: Report, source: ReportSource, results: Results) -> None:
    for column in source.subgroups:
        table = source.table("subgroups", results, by=column)
        table = table[table["metric"].isin(MAIN_METRICS)]
        title = f"Performance by {column}"
        if table["group"].nunique() * (len(results.models) + 1) > MOST_LINES:
            table = table[table["model"] == results.reference]
            title = f"{label_of(results.reference)} by {column}"
        shown = table.drop(columns="model") if table["model"].nunique() == 1 else table
        report.add_table("subgroups", source.titled(title, results), shown, note=SMALL_GROUPS)
        source.draw(report, "subgroups", results, table, title)


def _sites(report: Report, source: ReportSource, results: Results) -> None:
    for fit in results.fits:
        for by in site_columns([fit]):
            table, title = source.table("sites", results.only(fit.name), by=by), f"{label_of(fit.name)} by {by}"
            shown, note = table[table["metric"] != "calibration_intercept"], SMALL_GROUPS
            if by in source.hidden:
                note = f"The sites are not listed, as they could identify people. {IF_NOT_PEOPLE}"
            report.add_table("sites", source.titled(title, results), shown, ("model", "part", "pooled"), note)
            if (table["part"] == "site").any():
                source.draw(report, "sites", results, table, title)


def _instability(report: Report, source: ReportSource, results: Results) -> None:
    for name in ("instability", "optimism"):
        report.add_table(name, source.titled(TABLES[name].title, results), source.table(name, results))
