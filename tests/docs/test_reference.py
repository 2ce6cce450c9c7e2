"""The reference pages name all that the code has, and nothing else."""

import re

import pytest

import dashboard_core as cb
from dashboard_core.learners import algorithms_for, learner
from dashboard_core.stats.metrics import DIFFERENCES, METRICS
from dashboard_ui.cli import main
from tests.docs.manual import PAGES, ROOT, names_in, prose_of

# Which the page says that it leaves out, or gives in a sentence.
UNLISTED = re.compile(r"(\w+_)?(lower|upper)|model|note|convention|people|effective_n|weighting|setting_\w+")


def listed_tables():
    """Each table's options and columns."""
    for tables, columns in re.findall(r"^- (`.*?): (.*?)(?=\n-|\n\n)", prose_of("tables"), re.DOTALL | re.MULTILINE):
        for name, options in re.findall(r"`(\w+)`(?: \((.*?)\))?", tables):
            yield name, ({*re.findall(r"\w+", options)}, {*re.findall(r"\w+", columns)})


@pytest.mark.parametrize("name", cb.TABLES)
def test_each_table_has_the_options_and_columns_listed(name, binary_study):
    options, columns = dict(listed_tables())[name]
    assert options == {*cb.TABLES[name].options}
    table = cb.table(binary_study, name, models=["logistic"], by="smoker" if name.startswith("subgroup") else None)
    assert columns == {column for column in table.columns[4:] if not UNLISTED.fullmatch(column)}


def test_every_chart_and_metric_is_named():
    assert dict(listed_tables()).keys() == cb.TABLES.keys()
    assert {*cb.CHARTS} - {*re.findall(r"`(\w+)`", prose_of("tables").partition("## Charts")[2])} == set()
    assert {*METRICS, *DIFFERENCES} - names_in("tables") == set()


def test_every_key_and_choice_of_a_design_is_named():
    schema = cb.StudySpec.model_json_schema()
    fields = [field for part in (schema, *schema["$defs"].values()) for field in part["properties"].items()]
    keys = {word for key, field in fields for word in (key, *field.get("enum", ())) if word.isidentifier()}
    assert keys - names_in("spec", "methods", "prepare", "files", "second-file") == set()


def test_every_algorithm_and_setting_is_named():
    named = {*re.findall(r"`(\w+)`", prose_of("methods").partition("## Algorithms")[2].partition("## ")[0])}
    learners = [*map(learner, algorithms_for(has_follow_up=True))]
    paths = {each.path.setting for each in learners if each.path}
    assert named == paths | {name for each in learners for name in (each.name, *each.hyperparameters)}


def test_the_commands_and_functions_named_are_those_that_exist():
    commands, functions = (
        {*re.findall(r"`([a-z][\w-]+)`", " ".join(re.findall(r"^\|.*", part, re.MULTILINE)))}
        for part in prose_of("cli").split("## Python")
    )
    assert commands == {*main.commands}
    assert functions and functions <= {*cb.__all__}


@pytest.mark.parametrize("page", ["files", "prepare", "second-file", "sharing", "cli", "spec"])
def test_the_options_named_exist(page):
    options = {name for command in (main, *main.commands.values()) for each in command.params for name in each.opts}
    assert {name for name in names_in(page) if name.startswith("--")} <= {*options, "--help"}


def test_what_is_in_bold_is_a_label_of_the_dashboard():
    source = [*(ROOT / "pages").glob("*.py"), *(ROOT / "src").rglob("*.py")]
    code = " ".join(each.read_text(encoding="utf-8") for each in source)
    for page in PAGES:
        if page.stem not in ("glossary", "performance", "teaching", "install"):
            bold = re.findall(r"\*\*(.+?)\*\*", " ".join(prose_of(page).split()))
            labels = {label.removesuffix(" (Word)") for each in bold for label in each.split(" > ")}
            assert [label for label in labels if label not in code] == [], page.name
