"""The results: who took part, how the models did, and whether that holds elsewhere."""

import pandas as pd

from dashboard_core.charts import CHARTS
from dashboard_core.report.content import Heading, Paragraph, Report
from dashboard_core.report.evidence import add_evidence
from dashboard_core.report.flow import flow_diagram
from dashboard_core.report.source import Source, main_views
from dashboard_core.tables import TABLES
from dashboard_core.tables.results import Results
from dashboard_core.tables.words import label_of

COUNTS = ("n", "events")
DISCRIMINATION = ("auc", "average_precision", "brier", "log_loss")
CALIBRATION = ("observed_expected", "calibration_intercept", "calibration_slope", "ici")
ALL_CLASSES = ("auc", "log_loss", "brier", "ranked_probability_score", "accuracy", "macro_f1")
AT_A_THRESHOLD = ("sensitivity", "specificity", "ppv", "npv")
CELLS = ("true_positives", "false_positives", "false_negatives", "true_negatives")
LINES_IN_A_FOREST = 36
TESTED = {
    "holdout": "held out from training",
    "cv": "tested by cross-validation",
    "given": "with existing risks",
    "external": "of the external cohort",
}


def add_results(report: Report, source: Source) -> None:
    several = len(source.tasks) > 1
    for results in source.tasks:
        if several:
            report.add(Heading(source.name_of(results), 2))
        level = 2 + several
        _participants(report, source, results, level)
        report.add(Heading("Performance", level))
        _performance(report, source, results)
        _comparisons(report, source, results)
        _curves(report, source, results, level)
        add_evidence(report, source, results, level)
    if several:
        _side_by_side(report, source)


def verdict(source: Source, results: Results) -> list[Paragraph]:
    return [Paragraph(line.detail, line.headline, "bullet") for line in source.table("verdict", results).itertuples()]


def who_was_tested(results: Results) -> str:
    task, counts = results.task, results.task.class_counts(results.rows)
    tested = f"{results.rows.size:,} {'rows' if results.study.spec.validation.id_column else 'people'}"
    if len(counts) == 2:
        return f"Among {tested} {TESTED[task.method]}, {counts[1]:,} ({results.prevalence:.1%}) had the outcome."
    classes = ", ".join(f"{name} {count:,}" for name, count in zip(task.target.classes, counts, strict=True))
    return f"The {tested} {TESTED[task.method]} were: {classes}."


def _participants(report: Report, source: Source, results: Results, level: int) -> None:
    task, cohort = results.task, source.study.cohort
    words = f"Of {len(cohort):,} rows, {task.rows.size:,} were analysed."
    if task.predictors:
        gaps = cohort.frame[list(task.predictors)].isna().any(axis=1).to_numpy()[task.rows]
        words += f" At least one predictor was missing in {gaps.sum():,} of these ({gaps.mean():.1%})."
    report.add(Heading("Participants", level), Paragraph(f"{words} {who_was_tested(results)}"))
    if source.in_detail:
        report.add_figure("flow", source.titled(TABLES["flow"].title, results), "", flow_diagram(task))
    else:
        _table(report, source, "flow", results)
    if source.in_detail or results is source.tasks[0]:
        note = (
            f"Groups are by {task.key.outcome}. Values are counts (percentages of those with a value) unless stated, "
            "before any imputation. SMD: standardised mean difference."
        )
        _table(report, source, "table_one", results, note=note)


def _performance(report: Report, source: Source, results: Results) -> None:
    table, tested = source.table("performance", results), who_was_tested(results)
    together, by_class = table[table["class"] == ""], table[table["class"] != ""]
    for name, title, rows, metrics in (
        ("performance", "Performance over all classes", together, ALL_CLASSES),
        ("performance", "Discrimination and overall accuracy", by_class, DISCRIMINATION),
        ("calibration", "Calibration", by_class, CALIBRATION),
    ):
        ordered = pd.concat([rows[rows["metric"] == metric] for metric in metrics])
        report.add_table(name, source.titled(title, results), ordered, COUNTS, tested)


def _comparisons(report: Report, source: Source, results: Results) -> None:
    for name, against in (("comparison", "reference"), ("predictor_set_comparison", "reference_set")):
        table = source.table(name, results)
        if results.view is None:
            table = table[table["class"] == ""]
        if len(table):
            # One test is enough on a printed page. The workbook has them all.
            tested = table["metric"] == table["metric"].iloc[0]
            table = table.assign(**{p: table[p].where(tested) for p in ("p_value", "p_holm")})
            other = label_of(table[against].iloc[0])
            note = f"Each model less {other}." if against == "reference" else f'Each model less itself with "{other}".'
            report.add_table(name, source.titled(TABLES[name].title, results), table, (against, "n"), note)


def _curves(report: Report, source: Source, results: Results, level: int) -> None:
    views = main_views(results)
    if results.view is None and source.in_detail:
        source.draw(report, "confusion", results)
    for viewed in views if source.in_detail else views[-1:]:
        if results.view is None:
            report.add(Heading(f"{viewed.event_view.name}, against the rest", level))
        source.draw(report, "roc", viewed)
        if not any(held.is_risk for held in viewed.each()):
            continue
        source.draw(report, "calibration_panels" if source.in_detail else "calibration", viewed)
        if source.in_detail:
            source.draw(report, "decision_curves", viewed)
            table = source.table("classification", viewed)
            title = source.titled(TABLES["classification"].title, viewed)
            report.add_table("classification", title, table[table["metric"].isin(AT_A_THRESHOLD)], CELLS)
    if source.in_detail and any(fit.developments for fit in results.fits):
        report.add(Heading("Importance of predictors", level))
        table = source.table("importance", results, methods=("permutation",))
        # More panels than this side by side leave no room for the bars.
        for start in range(0, len(results.models), 4):
            source.draw(report, "importance", results, table[table["model"].isin(results.models[start : start + 4])])


def _side_by_side(report: Report, source: Source) -> None:
    """Forest plots of whole tasks, as many to a figure as fit on a page."""
    report.add(Heading("Every model and task", 2))
    chart, per_figure = CHARTS["forest"], max(LINES_IN_A_FOREST // (len(source.study.spec.model_names) + 1), 2)
    tables = [source.table("performance", results) for results in source.tasks]
    tables = [table[table["class"] == table["class"].iloc[0]].assign(**{"class": ""}) for table in tables]
    tables = [
        table.assign(outcome=source.name_of(results), predictor_set="", cohort="")
        for table, results in zip(tables, source.tasks, strict=True)
    ]
    pages = -(-len(tables) // per_figure)
    for page in range(pages):
        part = pd.concat(tables[page * len(tables) // pages : (page + 1) * len(tables) // pages], ignore_index=True)
        title = "AUC of every model and task" + f" ({page + 1} of {pages})" * (pages > 1)
        report.add_figure("forest", title, chart.reading, chart.figure(part, source.study))


def _table(report: Report, source: Source, name: str, results: Results, note: str = "") -> None:
    report.add_table(name, source.titled(TABLES[name].title, results), source.table(name, results), note=note)
