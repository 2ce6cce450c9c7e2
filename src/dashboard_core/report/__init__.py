"""Reports. `outline` describes the content once, and `web`, `word`, `workbook` and `images` each write it out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from dashboard_core.errors import InputError
from dashboard_core.files import write_file
from dashboard_core.report import images
from dashboard_core.report.choices import Choices
from dashboard_core.report.outline import describe_study
from dashboard_core.report.source import ReportSource
from dashboard_core.report.web import to_html
from dashboard_core.report.workbook import to_workbook
from dashboard_core.study.study import Study

FORMATS = ("html", "docx", "xlsx", "zip")


@dataclass(frozen=True)
class ReportFile:
    """Names one file: of this very study and its validations, with these choices, in one of the `FORMATS`."""

    study: Study
    choices: Choices
    kind: str
    validations: tuple[Study, ...] = ()


@dataclass(frozen=True)
class Built:
    """Files by format. `notes` say what could not be made, and why."""

    files: dict[str, bytes]
    notes: tuple[str, ...] = ()


def build_report(study: Study, formats: Sequence[str], choices: Choices, validations: Sequence[Study] = ()) -> Built:
    """Without a browser, the Word file has no pictures and there is no zip of figures. The rest is still made."""
    source = ReportSource(study, choices, validations)
    report, files = describe_study(source), {}
    drawn: images.Images = {}
    notes: tuple[str, ...] = ()
    if kinds := images.KINDS if "zip" in formats else ("png",) * ("docx" in formats):
        try:
            drawn = images.render(report.figures, kinds)
        except InputError as error:
            lost = {"docx": "The Word file has captions in place of its figures.", "zip": "There is no zip of figures."}
            notes = (" ".join([*(words for name, words in lost.items() if name in formats), str(error)]),)
    if "html" in formats:
        files["html"] = to_html(report)
    if "docx" in formats:
        from dashboard_core.report.word import to_word

        files["docx"] = to_word(report, drawn)
    if "xlsx" in formats:
        files["xlsx"] = to_workbook(report, source.every_table())
    if "zip" in formats and drawn:
        files["zip"] = images.to_zip(report.figures, drawn)
    return Built(files, notes)


def format_of(path: str | Path) -> str:
    if (ending := Path(path).suffix.lower().removeprefix(".")) not in FORMATS:
        raise InputError(
            f'"{Path(path).name}" must end in .html, .docx or .xlsx for a report, or in .zip for its figures.'
        )
    return ending


def write_report(
    study: Study,
    *paths: str | Path,
    outcome: str | None = None,
    predictor_set: str | None = None,
    cohort: str | None = None,
    subgroups: str | Sequence[str] = (),
    thresholds: Sequence[float] = (),
    bands: Mapping[str, Sequence[float]] | None = None,
    auc_interval: str | None = None,
    slope_method: str | None = None,
    validations: Sequence[Study] = (),
) -> tuple[str, ...]:
    """Writes each path in the format that its ending names, and returns notes on anything left out.

    `bands` says where to cut a column of subgroups, and `validations` are external validations of this study.
    It raises InputError if none of the files could be made.
    """
    formats = {path: format_of(path) for path in paths}
    cuts = tuple((bands or {}).items())
    columns = [*([subgroups] if isinstance(subgroups, str) else subgroups), *dict(cuts)]
    choices = Choices(outcome, predictor_set, cohort, columns, thresholds, cuts, auc_interval, slope_method)
    built = build_report(study, list(formats.values()), choices, validations)
    if not built.files:
        raise InputError(" ".join(built.notes) or "Name at least one file to write.")
    for path, name in formats.items():
        if name in built.files:
            write_file(path, built.files[name], private=False)
    return built.notes
