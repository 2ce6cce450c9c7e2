"""What lets a reader check, use or repeat the study."""

import pandas as pd

from dashboard_core.catalogue import TABLES
from dashboard_core.evaluation.results import Results
from dashboard_core.explain.over_time import assumes_proportional_hazards
from dashboard_core.explain.ratios import ratios_of
from dashboard_core.learners import model_label
from dashboard_core.phrases import listed
from dashboard_core.report.content import Heading, Paragraph, Report
from dashboard_core.report.source import ReportSource
from dashboard_core.sharing.equation import equation_of, has_equation
from dashboard_core.sharing.models import without_rare_levels
from dashboard_core.study.disclosure import WITHHELD
from dashboard_core.study.final import FINAL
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
    if any(fit.developments for fit in source.fits):
        report.add(Heading("The models", 2))
        _models(report, source)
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


def _models(report: Report, source: ReportSource) -> None:
    if others := [model_label(fit.name) for fit in source.fits if fit.developments and not has_equation(fit.model)]:
        names = listed(dict.fromkeys(others))
        report.add(Paragraph(f"There is no equation for {names}. Use a model file from cohortbench instead."))
    for results in source.tasks:
        final = source.study.final(results.task)
        if final and has_equation(final.model):
            _equation(report, source, results, FINAL)
            if source.in_detail:
                _table(report, source, "proportional_hazards", results.only(final.source), ("model",))
        # One method must not have two equations, nor two sets of ratios.
        for fit in (fit for fit in _regressions(source, results) if not final or fit.name != final.source):
            if source.in_detail:
                _ratios(report, source, results, fit)
            _equation(report, source, results, fit.name)
    for each in source.cohorts:
        for results in each.tasks:
            for fit in (fit for fit in results.fits if fit.recalibrates and has_equation(fit.model)):
                _equation(report, each, results, fit.name)


def _regressions(source: ReportSource, results: Results) -> list[Fit]:
    """The reference, if that is a regression, or else the first that is. Among few tasks, the leader too."""
    fits = [fit for fit in results.fits if fit.developments and not fit.recalibrates and has_equation(fit.model)]
    fits.sort(key=lambda fit: fit.name != results.reference)
    leader = source.table("verdict", results)["model"].iloc[0]
    return [fit for fit in fits if fit is fits[0] or (fit.name == leader and source.in_detail)]


def _ratios(report: Report, source: ReportSource, results: Results, fit: Fit) -> None:
    classes, original = results.task.target.classes, source.study.provenance
    note = "Adjusted for the other predictors. These are associations, not causes."
    note += f' Each class is compared with "{classes[0]}".' * (len(classes) > 2)
    ratios = ratios_of(fit.model)
    title = f"{TABLES[ratios].title} of {model_label(fit.name)}"
    if original:
        title += f", as estimated in {original.cohort_name or 'the original cohort'}"
        note += " They were not estimated again in this cohort."
    table = source.table(ratios, results.only(fit.name))
    report.add_table(ratios, source.titled(title, results), table, ("model",), note)
    if assumes_proportional_hazards(fit):
        _table(report, source, "proportional_hazards", results.only(fit.name), ("model",))


def _equation(report: Report, source: ReportSource, results: Results, name: str) -> None:
    if source.hidden & {each.name for each in source.study.model(results.task, name).inputs}:
        report.add(Paragraph("The equation is withheld, because the levels of a predictor could identify people."))
        return
    equation = equation_of(without_rare_levels(source.study, NamedModel.of(source.study, results.task, name)))
    title = source.titled(f"Equation: {model_label(name)}", results)
    report.add(Heading(title, 3), Paragraph(equation.strip(), style="code"))


def _data(source: ReportSource) -> pd.DataFrame:
    lines = []
    for each in source.cohorts:
        cohort = each.study.cohort.as_read
        lines += [
            ("File for external validation" if each.development else "File", cohort.name),
            ("Sheet", cohort.origin.sheet),
            ("Size", f"{len(cohort):,} rows and {len(cohort.columns):,} columns"),
            ("Fingerprint", cohort.fingerprint),
        ]
        if each is source and (original := source.study.provenance):
            lines += [("File that trained the models", original.cohort_name), ("Its fingerprint", original.fingerprint)]
    return pd.DataFrame([line for line in lines if line[1]], columns=["Item", "Value"])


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
