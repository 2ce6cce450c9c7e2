"""Reports to test, and readers for each format that owe nothing to the writers."""

import io
import json
import zipfile
from dataclasses import replace
from functools import cache
from html.parser import HTMLParser
from xml.etree import ElementTree

import openpyxl
import pandas as pd

from dashboard_core import StudySpec, leave_sites_out, rebuild, recalibrate, run_study, validate
from dashboard_core.report.choices import Choices
from dashboard_core.report.methods import methods
from dashboard_core.report.outline import describe_study
from dashboard_core.report.source import ReportSource
from dashboard_core.report.web import to_html
from dashboard_core.report.word import to_word
from dashboard_core.report.workbook import to_workbook
from tests.cohorts import cohort_from, simulated_frame

SCRIPT = "</script><script>window.ran=1</script>"
IMAGE = "<img src=x onerror=window.ran=1>"
FORMULA = "=SUM(A1)"
LINK = "https://example.invalid/a"
MARKUP = "<r><t>x</t></r>"
TEMPLATE = "{{ 7*7 }} $x$ <b>"
HOSTILE = (SCRIPT, IMAGE, FORMULA, LINK, MARKUP, TEMPLATE)


@cache
def hostile_study(pool):
    frame = simulated_frame(300).rename(columns={"age": IMAGE, "smoker": FORMULA, "bmi": "{=1+1}"})
    del frame["site"]
    frame["region"] = frame["region"].map({"East": LINK, "North": MARKUP, "South": "@cmd"})
    spec = StudySpec.checked(
        title=f"{SCRIPT}\x0b",
        outcomes=[{"name": SCRIPT, "column": "event"}],
        predictor_sets=[{"columns": [IMAGE, FORMULA, "{=1+1}", "region"]}],
        candidates=[{"name": TEMPLATE, "algorithm": "logistic"}],
        validation={"method": "holdout"},
    )
    return run_study(cohort_from(frame), spec, pool=pool)


def methods_text(study, **choices):
    return " ".join(block.text for block in methods(ReportSource(study, Choices(**choices))))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.scripts = [], "", []
        self.feed(html.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.cdata_elem == "script":
            self.scripts.append(data)
        elif self.cdata_elem != "style":
            self.text += data


class Written:
    """A study's report in the three formats, without pictures."""

    def __init__(self, study, validations=(), **choices):
        source = ReportSource(study, Choices(**choices), validations)
        self.report, self.sources = describe_study(source), source.cohorts
        self.page = Page(to_html(self.report))
        self.charts = json.loads(self.page.scripts[0])
        self.word = zipfile.ZipFile(io.BytesIO(to_word(self.report, {})))
        self.excel = to_workbook(self.report, source.every_table())
        self.book = openpyxl.load_workbook(io.BytesIO(self.excel))
        self.cells = [cell for sheet in self.book for row in sheet.iter_rows() for cell in row]
        self.texts = {
            "html": self.page.text,
            "docx": " ".join(ElementTree.fromstring(self.word.read("word/document.xml")).itertext()),
            "xlsx": " ".join(cell.value for cell in self.cells if isinstance(cell.value, str)),
        }

    def sheet(self, name):
        header, *rows = self.book[name].values
        return pd.DataFrame(rows, columns=header)

    def blocks(self, name):
        return [block for block in self.report.blocks if getattr(block, "name", "") == name]

    def checklist(self):
        return self.sheet("tripod").set_index("Item").fillna("")


@cache
def written(study):
    """With subgroups, and only the first two models, which are quick to ask."""
    column = "site" if "site" in study.cohort.frame else "region"
    return Written(replace(study, fits=study.fits[:2]), subgroups=(column,))


@cache
def validated(study):
    """The first two models, and their validation in new people, where the first is recalibrated."""
    original = replace(study, fits=study.fits[:2])
    people = simulated_frame(300, seed=5).drop(columns="site").to_csv(index=False).encode()
    return original, recalibrate(validate(original, people, "second.csv"), "logistic", slope=True)


@cache
def whole(study, pool):
    """Every later check, a validation, and the user's own cuts and slope."""
    original, validation = validated(study)
    checked = rebuild(leave_sites_out(original, "site", pool=pool), rebuilds=20, pool=pool)
    choices = {"subgroups": ["age", "site"], "bands": [("age", (55, 70))], "slope_method": "frozen_intercept"}
    return Written(checked, [validation], **choices)
