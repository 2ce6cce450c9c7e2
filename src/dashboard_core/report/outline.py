"""The one description of a report's content, from first page to last."""

from collections.abc import Iterator
from datetime import date

from dashboard_core.data.cohort import Cohort
from dashboard_core.data.read import read_cohort
from dashboard_core.phrases import listed
from dashboard_core.report.content import Heading, Paragraph, Report
from dashboard_core.report.final import what_it_is
from dashboard_core.report.methods import methods
from dashboard_core.report.results import add_results, verdict, who_was_tested
from dashboard_core.report.robustness_words import recalibration
from dashboard_core.report.simpler import add_simpler
from dashboard_core.report.source import MOST_TASKS_IN_DETAIL, ReportSource
from dashboard_core.report.supplement import add_supplement
from dashboard_core.report.tripod import add_checklist
from dashboard_core.samples.catalogue import all_samples
from dashboard_core.wording.words import label_of

NO_CAUTION = "The automatic checks raised no caution. They cannot judge how the data were gathered."
ABOUT = (
    "This report holds summaries, and no row of any patient. Small counts are not suppressed, so check your own "
    "disclosure rules before sharing it. Highlighted text marks what only the author can supply."
)


def describe_study(source: ReportSource) -> Report:
    study = source.study
    files = [each.study.cohort.name for each in source.cohorts]
    subtitle = " · ".join(filter(None, [*files, f"Written by cohortbench on {date.today():%Y-%m-%d}"]))
    report = Report(_title(source), subtitle)
    report.add(*_about(source), Heading("Summary"), *_sample_notice(study.cohort.as_read), *_summary(source))
    for each in source.validations:
        report.add(Heading(_validation_title(each), 2), *_summary(each))
    report.add(Heading("Cautions"), *_cautions(source))
    for each in source.validations:
        if cautions := _new_cautions(each, source):
            report.add(Heading(_validation_title(each), 2), *cautions)
    report.add(Heading("Methods"), *methods(source))
    report.add(Heading("Results of development" if source.validations else "Results"))
    add_results(report, source)
    add_simpler(report, source)
    for each in source.validations:
        report.add(Heading(_validation_title(each)))
        add_results(report, each)
        add_simpler(report, each)
    report.add(Heading("Supplement"))
    add_supplement(report, source)
    add_checklist(report)
    return report


def _title(source: ReportSource) -> str:
    outcomes = list(dict.fromkeys(results.task.key.outcome for results in source.tasks))
    title = source.study.spec.title or f"Predicting {listed(outcomes) if len(outcomes) < 4 else 'several outcomes'}"
    if source.study.provenance:
        return f"{title}: external validation"
    return f"{title}: development and external validation" if source.validations else title


def _validation_title(validation: ReportSource) -> str:
    return f"External validation in {validation.label}"


def _sample_notice(cohort: Cohort) -> Iterator[Paragraph]:
    for sample in all_samples():
        if (
            sample.path.name == cohort.name
            and read_cohort(sample.path, cohort.reading).fingerprint == cohort.fingerprint
        ):
            lead = "Simulated data" if sample.simulated else "Sample data"
            yield Paragraph(sample.provenance, lead, "warning" if sample.simulated else "plain")


def _summary(source: ReportSource) -> Iterator[Paragraph]:
    for results in source.tasks:
        name = source.name_of(results) or results.task.key.outcome
        if source.in_detail:
            yield from [Paragraph(who_was_tested(results), name), *verdict(source, results)]
        else:
            best, *others = verdict(source, results)
            yield Paragraph(
                " ".join([f"{best.lead}. {best.text}", *(f"{each.lead}." for each in others)]), name, "bullet"
            )
        if source.in_detail and (final := source.study.final(results.task)):
            yield Paragraph(what_it_is(final))


def _about(source: ReportSource) -> Iterator[Paragraph]:
    yield Paragraph(ABOUT)
    if not source.in_detail:
        yield Paragraph(
            f"With more than {MOST_TASKS_IN_DETAIL} tasks, each has only its main tables and figures here. The "
            "workbook has the other tables, and a report on one outcome, predictor set or cohort has more detail."
        )


def _new_cautions(validation: ReportSource, development: ReportSource) -> list[Paragraph]:
    """Less what was said of the models already, and what the methods say of this cohort."""
    said = {NO_CAUTION, *(note for fit in development.fits for note in fit.notes)}
    said |= {note for results in validation.tasks for note in results.task.notes}
    said |= {each.text for each in recalibration(validation)}
    return [each for each in _cautions(validation) if each.text not in said]


def _cautions(source: ReportSource) -> list[Paragraph]:
    """A caution that several models or tasks share is given once. Warnings come first."""
    found: dict[tuple[str, str, str], list[str]] = {}
    for results in source.tasks:
        for (level, text), rows in source.table("cautions", results).groupby(["level", "caution"], sort=False):
            models = ", ".join(label_of(name) for name in rows["model"] if name)
            found.setdefault((str(level), models, str(text)), []).append(source.name_of(results))
    lines = []
    for (level, models, text), tasks in sorted(found.items(), key=lambda pair: pair[0][0] != "warning"):
        where = f" ({'; '.join(tasks)})" * (len(tasks) < len(source.tasks))
        lines.append(Paragraph(text + where, models, "warning" if level == "warning" else "bullet"))
    study = source.study
    for task in (task for task in source.chosen if not study.fits_of(task)):
        reasons = dict.fromkeys(failure.reason for failure in study.failures if failure.task == task.key)
        name = " · ".join(name for _, name in task.key)
        lines.insert(0, Paragraph(" ".join(["No model finished, so it has no results.", *reasons]), name, "warning"))
    if not source.validations and any(results.task.method in ("holdout", "cv") for results in source.tasks):
        internal = "Validation was internal: those tested came from the same file as those who trained the models."
        lines.append(Paragraph(f"{internal} Performance elsewhere may be worse.", style="bullet"))
    return lines or [Paragraph(NO_CAUTION)]
