"""Simpler models in a report, and a points score on a sheet of its own."""

import math
from pathlib import Path

import pandas as pd

from dashboard_core.catalogue import TABLES
from dashboard_core.data.cohort import Column
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.explain.points import cards
from dashboard_core.files import write_file
from dashboard_core.learners import model_label
from dashboard_core.phrases import listed
from dashboard_core.report.choices import Choices
from dashboard_core.report.content import Heading, Paragraph, Paragraphs, Report
from dashboard_core.report.model_words import FORWARD
from dashboard_core.report.results import who_was_tested
from dashboard_core.report.single import kind_of
from dashboard_core.report.source import ReportSource
from dashboard_core.report.web import to_html
from dashboard_core.simplifying.tables import usual_count
from dashboard_core.study.model_file import NamedModel
from dashboard_core.study.study import Study
from dashboard_core.tables.readable import as_shown

SHEET_KINDS = ("docx", "html")
TOTALS_DOWN = 10
HOW_TO_SCORE = "Take one line for each predictor, add up the points, and look up the total."
UNSEEN = "* No one who trained the score had so extreme a total."


def fewer_words(source: ReportSource) -> Paragraphs:
    if not (tried := {fit.name: fit.fewer for fit in source.fits if fit.fewer}):
        return
    samples = max(len(each.resampled) for each in tried.values())
    first = ", in the first repeat" * any(len(fit.held_out) > 1 for fit in source.fits)
    yield Paragraph(
        f"{listed(map(model_label, tried))} {'was' if len(tried) == 1 else 'were'} tuned and trained again with fewer "
        f"predictors, which were chosen afresh from the training rows of each split{first}. {FORWARD} The choice was "
        f"repeated in {samples} bootstrap samples of the people behind the model, to show how stable it was."
    )


def added_words(source: ReportSource) -> Paragraphs:
    simpler = [fit for fit in source.fits if fit.candidate and not fit.recalibrates]
    recipes = {fit.name: fit.candidate.recipe for fit in simpler if fit.candidate}
    if not (names := [name for name, recipe in recipes.items() if recipe.keep or recipe.paper_bands]):
        return
    later = [model_label(name) for name in names if name not in source.study.spec.model_names]
    yield Paragraph(
        f"The predictors, and any bands and points, of {listed(map(model_label, names))} were learned from training "
        "rows alone."
        + f" {listed(later)} joined the study after the other models' held-out results were known."
        * bool(later)
    )


def add_simpler(report: Report, source: ReportSource) -> None:
    """A validation has the same scores as its development, so it gives only what they lose."""
    for results in source.tasks:
        tried, scores = [fit for fit in results.fits if fit.fewer], cards(results)
        if tried or scores:
            report.add(Heading(source.titled("Simpler models", results), 2))
        for fit in tried:
            assert fit.fewer is not None
            own, label = results.only(fit.name), model_label(fit.name)
            curve = source.table("fewer_predictors", own)
            curve = curve[curve["class"] == curve["class"].iloc[-1]]
            title = f"{label} with fewer predictors" + f": {curve['class'].iloc[0]}" * (results.view is None)
            source.draw(report, "fewer_predictors", own, curve, title)
            note = "Differences are from the model with every predictor."
            report.add_table("fewer_predictors", source.titled(title, results), curve, ("model",), note)
            title = source.titled(f"Stability of the best {usual_count(fit.fewer)} predictors", results)
            report.add_table("predictor_stability", title, source.table("predictor_stability", own), ("model",))
        for name in () if source.development else scores:
            _add_card(report, source, results, name)
        if scores:
            _add_loss(report, source, results)


def _add_card(report: Report, source: ReportSource, results: Results, name: str) -> None:
    points, risks = (source.table(each, results) for each in ("points", "points_risk"))
    points, risks = points[points["model"] == name], risks[risks["model"] == name]
    titles = [_titled(source.study.cohort.column(each)) for each in points["variable"]]
    firsts = points.assign(variable=titles)["variable"].mask(points["variable"].duplicated(), "")
    cells = as_shown(points[["variable", "level", "points"]].assign(variable=firsts)).cells
    withheld = ["Levels that very few people had are not shown."] * (len(points) < len(cards(results)[name].points))
    report.add_cells("points", source.titled(model_label(name), results), cells, HOW_TO_SCORE, *withheld)
    title = source.titled(f"Risk of each total: {model_label(name)}", results)
    report.add_cells("points_risk", title, _folded(risks), *[UNSEEN] * bool(risks["note"].any()))


def _titled(column: Column) -> str:
    return (column.label or column.name) + f" ({column.unit})" * bool(column.unit)


def _folded(risks: pd.DataFrame) -> pd.DataFrame:
    """In up to four pairs of columns, so that both tables fit on a sheet."""
    cells = as_shown(risks[["total", "risk"]]).cells
    cells["Risk"] += risks["note"].map(lambda note: "*" * bool(note)).to_numpy()
    down = math.ceil(len(cells) / min(math.ceil(len(cells) / TOTALS_DOWN), 4))
    parts = [cells.iloc[start : start + down].reset_index(drop=True) for start in range(0, len(cells), down)]
    # Headings must differ, and trailing spaces do not show.
    return pd.concat([part.add_suffix(" " * place) for place, part in enumerate(parts)], axis=1).fillna("")


def _add_loss(report: Report, source: ReportSource, results: Results) -> None:
    note = f"Differences are from {model_label(results.reference)}. {who_was_tested(results)}"
    title = source.titled(TABLES["points_loss"].title, results)
    report.add_table("points_loss", title, source.table("points_loss", results), note=note)


def points_sheet(study: Study, model: str, kind: str = "docx", **which_task: str | None) -> bytes:
    """A points score to print, as Word or HTML: whom it is for, its two tables, and how it did."""
    task = study.task(**which_task)
    source = ReportSource(study, Choices(**dict(task.key)))
    results = source.tasks[0].only(study.fit(task, study.tested_as(task, model)).name)
    if model not in cards(results):
        raise InputError(f'"{model}" is not a points score. Make one on Final model, or with the command "points".')
    named = NamedModel.of(source.study, results.task, model)
    by = f" Risks are by {task.target.follow_up.words()}." if task.target.follow_up else ""
    risk = f"Outcome: {task.key.outcome}. Counted as the event: {task.target.classes[1]}.{by}"
    sheet = Report(f"Points score for {task.key.outcome}", f"{study.cohort.name} · {named.origin}")
    where = f" It applies where: {'; '.join(named.population)}." * bool(named.population)
    sheet.add(Paragraph(f"{risk}{where} Check it in your own patients before you rely on it."))
    _add_card(sheet, source, results, model)
    _add_loss(sheet, source, results)
    if kind == "html":
        return to_html(sheet)
    from dashboard_core.report.word import to_word

    return to_word(sheet, {})


def write_points_sheet(study: Study, model: str, path: str | Path, **which_task: str | None) -> None:
    content = points_sheet(study, model, kind_of(path, SHEET_KINDS), **which_task)
    write_file(path, content, private=False)
