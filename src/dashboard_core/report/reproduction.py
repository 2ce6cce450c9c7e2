"""An R script that recomputes the headline statistics, with the held-out risks that it reads.

The script holds no one's text. What it checks is listed in a file beside it.
"""

import io
import math
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from dashboard_core.catalogue import TABLES
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.views import class_views
from dashboard_core.files import write_file
from dashboard_core.report.choices import Choices
from dashboard_core.report.source import ReportSource
from dashboard_core.report.web import TEMPLATES
from dashboard_core.stats.metrics import METRICS
from dashboard_core.study.study import Study
from dashboard_core.tables.comparison import comparison
from dashboard_core.tables.performance import performance
from dashboard_core.tables.rows import Row
from dashboard_core.tables.verdict import yardstick_of
from dashboard_core.wording.export import to_csv

OF_AN_EVENT = ("auc", "c_index", "brier", "observed_expected", "calibration_intercept", "calibration_slope")
OF_ALL_CLASSES = ("log_loss", "ranked_probability_score")
PACKAGES = {"independent": ("pROC",), "sampled": ("survey", "survival"), "censored": ("survival",)}
RISKS = "held_out_risks.csv"
REPORTED = (
    "file outcome predictor_set cohort class model reference metric estimate lower upper widening way rows first last"
)


def reproduction(study: Study, choices: Choices, validations: Sequence[Study] = ()) -> dict[str, str]:
    """The three files, by name."""
    from jinja2 import StrictUndefined, Template

    source = ReportSource(study, choices, validations)
    tasks = [(each.label or each.study.cohort.name, results) for each in source.cohorts for results in each.tasks]
    lines = [{"file": file, **line} for file, results in tasks for line in _reported(results)]
    if not lines:
        raise InputError("No statistic of this study can be estimated, so there is nothing to reproduce.")
    ways = {line["way"] for line in lines}
    has_follow_up = any(line["metric"] == "c_index" for line in lines)
    template = (TEMPLATES / "reproduce.R").read_text(encoding="utf-8")
    script = Template(template, trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined).render(
        ways=ways,
        packages=sorted({name for way in ways for name in PACKAGES[way]}.union(["survival"] * has_follow_up)),
        has_follow_up=has_follow_up,
        has_classes=any(results.view is None for _, results in tasks),
        auc_interval=source.study.spec.auc_interval,
        slope_method=source.study.spec.slope_method,
    )
    return {
        "reproduce.R": script,
        RISKS: to_csv(pd.concat([_risks(file, results) for file, results in tasks])),
        "reported.csv": to_csv(pd.DataFrame(lines, columns=REPORTED.split())),
    }


def reproduction_zip(study: Study, choices: Choices, validations: Sequence[Study] = ()) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in reproduction(study, choices, validations).items():
            archive.writestr(name, text.encode(errors="replace"))
    return buffer.getvalue()


def write_reproduction(
    study: Study, folder: str | Path, *, validations: Sequence[Study] = (), **choices: str | None
) -> None:
    """Writes the script and its two files in `folder`, which is made if need be.

    `choices` may name an outcome, a predictor set, a cohort, an `auc_interval` and a `slope_method`.
    """
    files = reproduction(study, Choices(**choices), validations)  # type: ignore[arg-type]
    Path(folder).mkdir(exist_ok=True)
    for name, text in files.items():
        write_file(Path(folder) / name, text.encode(errors="replace"), private=name == RISKS)


def _risks(file: str, results: Results) -> pd.DataFrame:
    """A reviewer needs to know which rows are one person's, but not whose."""
    table, sampling = TABLES["predictions"].over([results]), results.observed.sampling.enrolled
    times = len(table) // results.rows.size
    table = table.drop(columns=["row", "note", "weighting", "censoring_weight"], errors="ignore")
    table.insert(0, "file", file)
    if follow_up := results.observed.sampling.follow_up:
        table["horizon"] = follow_up.horizon
    return table.assign(person=np.tile(sampling.person + 1, times), weight=np.tile(sampling.weight, times))


def _reported(results: Results) -> Iterator[Row]:
    views = class_views(results.task.target)
    in_file = [view.members[0] for view in views if len(view.members) == 1]
    for viewed in [results] if results.view else [results, *map(results.viewing, views)]:
        first, last = (in_file.index(viewed.view.members[end]) + 1 if viewed.view else 1 for end in (0, -1))
        shared = {
            **dict(results.task.key),
            "class": viewed.view.name if viewed.view else "",
            "first": first,
            "last": last,
        }
        measured = performance(viewed, OF_AN_EVENT if viewed.view else OF_ALL_CLASSES).assign(reference="")
        compared = comparison(viewed, metrics=[yardstick_of(viewed).difference])
        for table in (measured, compared):
            for line in table.dropna(subset="estimate").to_dict("records"):
                yield {**shared, **_worked_out(viewed, {str(name): value for name, value in line.items()})}


def _worked_out(results: Results, line: Row) -> Row:
    """The line, with how its rows were counted and its variance widened."""
    models = [results.in_view(name) for name in (line["model"], line["reference"]) if name]
    is_paired = line["reference"] or METRICS[line["metric"]].follows_training
    widening = max(each.paired_widening if is_paired else each.widening for each in models)
    sampling = models[0].sampling
    if results.view:
        counted = [each.repeats[0].without_copies().sampling for each in models]
        sampling = max(counted, key=lambda each: each.person.size)
    way = "censored" if not sampling.known.all() else "independent" if sampling.is_plain else "sampled"
    rows = "all" if sampling.person.size == results.rows.size else "first of each person"
    unchecked = {"lower": math.nan, "upper": math.nan} if way == "censored" or line["metric"] == "c_index" else {}
    return {**line, **unchecked, "widening": widening, "way": way, "rows": rows}
