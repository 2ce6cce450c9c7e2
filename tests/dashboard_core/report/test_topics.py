"""Nothing can be analysed, or answered, that the methods have no words for."""

import ast
import dataclasses
from pathlib import Path

import pytest

from dashboard_core import checks
from dashboard_core.catalogue import TABLES
from dashboard_core.charts import CHARTS
from dashboard_core.report.check_words import ANSWERS
from dashboard_core.report.content import Figure, Table
from dashboard_core.report.topics import NOT_PRINTED, TOPICS
from dashboard_core.study import robustness
from tests.dashboard_core.report.reports import whole, written


def test_every_table_has_words_in_one_place():
    named = [*NOT_PRINTED, *(name for topic in TOPICS for name in topic.tables)]
    assert sorted(named) == sorted(TABLES), "give each table its words in report/topics.py"


def test_every_record_of_a_later_check_has_words():
    records = {each for each in vars(robustness).values() if dataclasses.is_dataclass(each)}
    assert records - {record for topic in TOPICS for record in topic.records} == set()


def test_every_answer_that_is_no_step_has_words():
    trees = [ast.parse(path.read_text("utf-8")) for path in Path(checks.__file__).parent.glob("*.py")]
    calls = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)]
    choices = [call for call in calls if getattr(call.func, "id", "") == "Choice"]
    assert {call.args[0].value for call in choices if len(call.args) + len(call.keywords) == 2} == set(ANSWERS)


def assert_all_that_is_printed_is_described(report):
    shown = [block for block in report.report.blocks if isinstance(block, Table | Figure)]
    names = {
        CHARTS[each.name].table if isinstance(each, Figure) and each.name in CHARTS else each.name for each in shown
    }
    assert len(names & set(TABLES)) > 5
    for name in names & set(TABLES):
        (topic,) = [topic for topic in TOPICS if name in topic.tables]
        words = [each.text for source in report.sources for each in topic.write(source) if each.style != "author"]
        assert words and words[0] in report.texts["html"], name


@pytest.mark.parametrize("study", ["binary_study", "graded_study"])
def test_what_a_report_prints_its_methods_describe(request, study):
    assert_all_that_is_printed_is_described(written(request.getfixturevalue(study)))


def test_later_checks_and_validations_are_described(binary_study, pool):
    assert_all_that_is_printed_is_described(whole(binary_study, pool))
