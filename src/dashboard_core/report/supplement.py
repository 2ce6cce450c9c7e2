"""What lets a reader check, use or repeat the study."""

import pandas as pd

from dashboard_core.catalogue import TABLES
from dashboard_core.evaluation.results import Results
from dashboard_core.explain.over_time import assumes_proportional_hazards
from dashboard_core.explain.ratios import ratios_of
from dashboard_core.learners import model_label
from dashboard_core.report.content import Heading, Paragraph, Report
from dashboard_core.report.source import ReportSource
from dashboard_core.sharing.equation import equation_of, has_equation
from dashboard_core.sharing.models import without_rare_levels
from dashboard_core.study.disclosure import WITHHELD
from dashboard_core.study.model_file import NamedModel
from dashboard_core.study.study import Fit
from dashboard_core.study.versions import versions


def add_supplement(report: Report, source: ReportSource) -> None:
    report.prefix = "S"
    report.add(Heading("Details of the analysis", 2))
    for results in source.tasks:
        if source.in_detail:
            _table(report, source, "flow", results)
            source.draw(report, "season", results)
            source.draw(report, "generations", results)
            if len(boruta := source.table("boruta", results)):
                title = f"Boruta's decisions for {model_label(boruta['model'].iloc[0])}"
                source.draw(report, "boruta", results, boruta, title)
        note = "The tuning-fold score comes from the folds that chose the settings, so it flatters a little."
        _table(report, source, "tuners", results, ("fits", "seconds", "test_log_loss"), note)
    regressions = [(results, fit) for results in source.tasks if (fit := _regression(results))]
    if regressions and source.in_detail:
        report.add(Heading("The regression model", 2))
        for results, fit in regressions:
            _specification(report, source, results, fit)
    report.add(Heading("Data and software", 2))
    note = (
        "A fingerprint is a SHA-256 digest of every cell as it was read. It shows whether two files hold the same data."
    )
    report.add_cells("data", "The data", _data(source), note)
    report.add_cells("versions", "Software versions", _versions(source))
    report.add(Heading("Study design", 2), *_design(source))


def _table(
    report: Report, source: ReportSource, name: str, results: Results, without: tuple[str, ...] = (), note: str = ""
) -> None:
    report.add_table(name, source.titled(TABLES[name].title, results), source.table(name, results), without, note)


def _regression(results: Results) -> Fit | None:
    """The reference, if that is a regression, or else the first that is."""
    fits = sorted(results.fits, key=lambda fit: fit.name != results.reference)
    return next((fit for fit in fits if fit.developments and has_equation(fit.model)), None)


def _specification(report: Report, source: ReportSource, results: Results, fit: Fit) -> None:
    name, classes = model_label(fit.name), results.task.target.classes
    note = "Adjusted for the other predictors. These are associations, not causes."
    note += f" Each class is compared with {classes[0]}." * (len(classes) > 2)
    ratios = ratios_of(fit.model)
    title = source.titled(f"{TABLES[ratios].title} of {name}", results)
    report.add_table(ratios, title, source.table(ratios, results.only(fit.name)), ("model",), note)
    if assumes_proportional_hazards(fit):
        _table(report, source, "proportional_hazards", results.only(fit.name), ("model",))
    if source.hidden & {each.name for each in fit.model.inputs}:
        report.add(Paragraph("The equation is withheld, because the levels of a predictor could identify people."))
    elif not source.study.provenance:
        equation = equation_of(without_rare_levels(source.study, NamedModel.of(source.study, results.task, fit.name)))
        report.add(Heading(source.titled("Equation", results), 3), Paragraph(equation.strip(), style="code"))


def _data(source: ReportSource) -> pd.DataFrame:
    cohort, original = source.study.cohort.as_read, source.study.provenance
    lines = {
        "File": cohort.name,
        "Sheet": cohort.origin.sheet,
        "Size": f"{len(cohort):,} rows and {len(cohort.columns):,} columns",
        "Fingerprint": cohort.fingerprint,
        "File that trained the models": original.cohort_name if original else "",
        "Its fingerprint": original.fingerprint if original else "",
    }
    return pd.DataFrame([line for line in lines.items() if line[1]], columns=["Item", "Value"])


def _versions(source: ReportSource) -> pd.DataFrame:
    """Statistics are worked out afresh for a report, so its own versions matter if they differ."""
    study = source.study
    columns = {"Version": study.versions}
    if study.provenance and study.provenance.versions != study.versions:
        columns["When the models were trained"] = study.provenance.versions
    if versions() != study.versions:
        columns["When this report was written"] = versions()
    return pd.DataFrame(columns).fillna("").rename_axis("Software").reset_index()


def _design(source: ReportSource) -> list[Paragraph]:
    design = source.study.spec.to_toml().strip()
    words = "Saved as a TOML file, this design runs the study again on the same data."
    if source.study.provenance:
        words = "This is the design behind the frozen models, as it was applied to the new file."
    if source.withholds_design:
        words = f"This is the design, less the entries that name people. Any in a filter read {WITHHELD}."
    return [Paragraph(words), Paragraph(design, style="code")]
