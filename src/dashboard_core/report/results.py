"""The results: who took part, how the models did, and whether that holds elsewhere."""

import math
from typing import TypeVar

import numpy as np
import pandas as pd

from dashboard_core.catalogue import TABLES
from dashboard_core.charts import CHARTS
from dashboard_core.evaluation.results import Results
from dashboard_core.phrases import listed
from dashboard_core.report.content import Heading, Paragraph, Report
from dashboard_core.report.evidence import add_case_mix, add_evidence
from dashboard_core.report.final import add_final
from dashboard_core.report.flow import flow_diagram
from dashboard_core.report.over_time import add_curves_over_time, add_follow_up
from dashboard_core.report.source import ReportSource, main_views
from dashboard_core.stats.metrics import metrics_in
from dashboard_core.study.disclosure import FEWEST_PEOPLE_SHOWN
from dashboard_core.tables.readable import readable
from dashboard_core.tables.rows import COUNTS
from dashboard_core.tables.tested import event_words, tested_words
from dashboard_core.wording.words import label_of, number_words

Item = TypeVar("Item")

AT_A_THRESHOLD = ("sensitivity", "specificity", "ppv", "npv")
CELLS = ("true_positives", "false_positives", "false_negatives", "true_negatives", "censored")
LINES_IN_A_FOREST = 36
PANELS_ACROSS = 3


def add_results(report: Report, source: ReportSource) -> None:
    several = len(source.tasks) > 1
    for results in source.tasks:
        if several:
            report.add(Heading(source.name_of(results), 2))
        level = 2 + several
        _participants(report, source, results, level)
        add_case_mix(report, source, results)
        report.add(Heading("Performance", level))
        _performance(report, source, results)
        _comparisons(report, source, results)
        _curves(report, source, results, level)
        add_final(report, source, results, level)
        add_evidence(report, source, results, level)
    if several:
        _side_by_side(report, source)


def verdict(source: ReportSource, results: Results) -> list[Paragraph]:
    lines = source.table("verdict", results).itertuples()
    return [Paragraph(line.detail, line.headline, "bullet") for line in lines]


def who_was_tested(results: Results) -> str:
    task, counts = results.task, results.task.class_counts(results.rows)
    if len(counts) == 2:
        by = f" by {task.target.follow_up.words()}" if task.target.follow_up else ""
        return f"Among {tested_words(results)}, {event_words(results)} had the outcome{by}."
    classes = listed(f'{count:,} were "{name}"' for name, count in zip(task.target.classes, counts, strict=True))
    return f"Among {tested_words(results)}, {classes}."


def _participants(report: Report, source: ReportSource, results: Results, level: int) -> None:
    task, cohort = results.task, source.study.cohort
    words = (
        f"Of {len(cohort):,} rows, {'all' if task.rows.size == len(cohort) else f'{task.rows.size:,}'} were analysed."
    )
    if task.predictors:
        gaps = cohort.frame[list(task.predictors)].isna().any(axis=1).to_numpy()[task.rows]
        some = f" At least one predictor was missing in {gaps.sum():,} of these ({gaps.mean():.1%})."
        words += some if gaps.any() else " No predictor had a missing value."
    report.add(Heading("Participants", level), Paragraph(f"{words} {who_was_tested(results)}"))
    if source.in_detail:
        report.add_figure("flow", source.titled(TABLES["flow"].title, results), "", flow_diagram(task))
    else:
        _table(report, source, "flow", results)
    add_follow_up(report, source, results)
    if not source.development and (source.in_detail or results is _widest(source, task.key.cohort)):
        note = "Values are counts (percentages of those with a value) unless stated, before any imputation. "
        if source.table("table_one", results)["group"].nunique() > 1:
            note += f"Groups are by {task.key.outcome}. SMD: standardised mean difference."
            note += " It leaves out those censored." * bool(task.target.follow_up)
        else:
            note += f"It is not split by outcome, as a group would have fewer than {FEWEST_PEOPLE_SHOWN} people."
        _table(report, source, "table_one", results, note=note)


def _widest(source: ReportSource, cohort: str) -> Results:
    """Among many tasks, each cohort is described once, by the one with the most predictors."""
    return max(
        (each for each in source.tasks if each.task.key.cohort == cohort), key=lambda each: len(each.task.predictors)
    )


def _performance(report: Report, source: ReportSource, results: Results) -> None:
    table, tested = source.table("performance", results), who_was_tested(results)
    together, by_class = table[table["class"] == ""], table[table["class"] != ""]
    for name, title, rows, metrics in (
        ("performance", "Performance over all classes", together, metrics_in("classes", all_classes=True)),
        ("performance", "Discrimination and overall accuracy", by_class, metrics_in("discrimination")),
        ("calibration", "Calibration", by_class, metrics_in("calibration")),
    ):
        ordered = pd.concat([rows[rows["metric"] == metric] for metric in metrics])
        of_each = " of each class against the rest" * (results.view is None and rows is by_class)
        report.add_table(name, source.titled(title + of_each, results), ordered, COUNTS, tested)


def _comparisons(report: Report, source: ReportSource, results: Results) -> None:
    for name, against in (("comparison", "reference"), ("added_value", "reference_set")):
        table = source.table(name, results)
        if results.view is None:
            table = table[table["class"] == ""]
        if len(table):
            # One test is enough on a printed page. The workbook has them all.
            tested = table["metric"] == table["metric"].iloc[0]
            table = table.assign(**{p: table[p].where(tested) for p in ("p_value", "p_holm")})
            of_the_test = table["convention"].str.replace(r"(; )?Holm p .*", "", regex=True)
            table["convention"] = table["convention"].where(tested, of_the_test).where(table["lower"].notna(), "")
            if table["p_value"].count() == 1 and np.isclose(table["p_value"].max(), table["p_holm"].max(), atol=0):
                table = table.drop(columns="p_holm")
            other = label_of(table[against].iloc[0])
            note = f"Each model less {other}." if against == "reference" else f'Each model less itself with "{other}".'
            if at := [
                number_words("threshold", each) for each in table.get("threshold", pd.Series()).dropna().unique()
            ]:
                note += f" Net benefit is at a threshold of {at[0]}."
            title = source.titled(TABLES[name].title, results)
            report.add_table(name, title, table, (against, "threshold", *COUNTS), note)
    _table(report, source, "likelihood_ratio", results)


def _curves(report: Report, source: ReportSource, results: Results, level: int) -> None:
    views = main_views(results)
    if results.view is None and source.in_detail:
        _confusion(report, source, results)
    for viewed in views if source.in_detail else views[-1:]:
        if results.view is None:
            report.add(Heading(f'"{viewed.event_view.name}" against the rest', level))
        source.draw(report, "roc", viewed)
        if not any(held.is_risk for held in viewed.each()):
            continue
        source.draw(report, "calibration_panels" if source.in_detail else "calibration", viewed)
        if source.in_detail:
            source.draw(report, "decision_curves", viewed)
            table = source.table("classification", viewed)
            title = source.titled(TABLES["classification"].title, viewed)
            report.add_table("classification", title, table[table["metric"].isin(AT_A_THRESHOLD)], CELLS)
    add_curves_over_time(report, source, results, level)
    if source.in_detail and not source.development and any(fit.developments for fit in results.fits):
        report.add(Heading("Importance of predictors", level))
        table = source.table("importance", results, methods=("permutation",))
        names = [fit.name for fit in results.fits if fit.developments and not fit.recalibrates]
        for part in _in_even_parts(names, PANELS_ACROSS):
            source.draw(report, "importance", results, table[table["model"].isin(part)])


def _confusion(report: Report, source: ReportSource, results: Results) -> None:
    """As a table, since the chart's panels are too narrow on paper for the names of the classes."""
    long, classes = source.table("confusion", results), results.task.target.classes
    counts = long["count"].map(lambda count: number_words("count", count)).to_numpy().reshape(-1, len(classes))
    wide = pd.DataFrame(counts, columns=[f"Predicted {name}" for name in classes])
    lines = long[["model", "observed"]].iloc[:: len(classes)].reset_index(drop=True)
    cells = pd.concat([readable(lines), wide], axis=1)
    title = source.titled(TABLES["confusion"].title, results)
    report.add_cells("confusion", title, cells, "Each person's predicted class is their likeliest one.")


def _in_even_parts(items: list[Item], most: int) -> list[list[Item]]:
    count = math.ceil(len(items) / most)
    return [items[part * len(items) // count : (part + 1) * len(items) // count] for part in range(count)]


def _side_by_side(report: Report, source: ReportSource) -> None:
    """Forest plots of whole tasks, as many to a figure as fit on a page."""
    report.add(Heading("Every model and task", 2))
    chart, per_figure = CHARTS["forest"], max(LINES_IN_A_FOREST // (len(source.study.spec.model_names) + 1), 3)
    tables = []
    for results in source.tasks:
        table, name = source.table("performance", results), source.name_of(results)
        whole = table[table["class"] == table["class"].iloc[0]]
        tables.append(whole.assign(outcome=name, predictor_set="", cohort="", **{"class": ""}))
    parts = _in_even_parts(tables, per_figure)
    for number, part in enumerate(parts, start=1):
        title = "AUC of every model and task" + f" ({number} of {len(parts)})" * (len(parts) > 1)
        title += f": {source.label}" * bool(source.label)
        report.add_figure(
            "forest", title, chart.reading, chart.figure(pd.concat(part, ignore_index=True), source.study)
        )


def _table(report: Report, source: ReportSource, name: str, results: Results, note: str = "") -> None:
    report.add_table(name, source.titled(TABLES[name].title, results), source.table(name, results), note=note)
