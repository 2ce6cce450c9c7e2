import io

import docx
import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner

from dashboard_core import TABLES, InputError, as_shown, save_study, table, table_file, write_table
from dashboard_core.report.content import Heading, Report, Table
from dashboard_core.report.word import to_word
from dashboard_core.wording.captions import Caption, caption_of
from dashboard_ui.cli import main
from tests.every_chart import NAMES

FORMULA = '=HYPERLINK("x","<b>y</b>")'
LONG = pd.DataFrame(
    {
        "outcome": "Vitamin D < 50",
        "cohort": "Women",
        "model": ["lasso", FORMULA],
        "metric": "calibration_intercept",
        "estimate": [-0.1234, None],
        "lower": [-0.3, None],
        "upper": [0.06, None],
        "note": ["", "@No one is flagged."],
    }
)
CAPTION = caption_of("Calibration", LONG)


def test_captions_and_file_names_name_the_task():
    assert CAPTION.text == "Calibration. Outcome: Vitamin D < 50. Cohort: Women."
    assert CAPTION.file_name("csv") == "calibration_vitamin-d-below-50_women.csv"
    assert caption_of("Sites", LONG.assign(threshold=0.075), by="ward").about.endswith("Threshold: 7.5%. By: ward.")
    name = Caption("T", "", (("Outcome", "../" + "é" * 500), ("Cohort", "Men"))).file_name("png")
    assert len(name.encode()) < 200 and "/" not in name and name.endswith("_men.png")


def test_each_file_holds_the_cells_shown_and_their_footnotes_as_text():
    shown = as_shown(LONG)
    value = shown.cells.iloc[0, 1]
    assert value.startswith("−0.12") and "(−0.30" in value
    cells, note = [["Lasso", value], [FORMULA, "—ᵃ"]], "ᵃ\u00a0@No one is flagged."

    sheet = openpyxl.load_workbook(io.BytesIO(table_file(shown, CAPTION, "xlsx"))).active
    rows = [list(row) for row in sheet.values]
    assert (rows[0][0], rows[3:5], rows[-1][0]) == (CAPTION.text, cells, note)
    assert not any(cell.data_type == "f" for row in sheet for cell in row)

    document = docx.Document(io.BytesIO(table_file(shown, CAPTION, "docx")))
    assert [[" ".join(cell.text.split()) for cell in row.cells] for row in document.tables[0].rows[1:]] == cells
    assert [each.text for each in document.paragraphs] == [f"Table. {CAPTION.text}", note]

    flat = pd.read_csv(io.BytesIO(table_file(shown, CAPTION, "csv")), keep_default_na=False)
    assert flat.to_numpy().tolist() == [["Lasso", value, ""], [f"'{FORMULA}", "", "'@No one is flagged."]]


def test_only_a_table_that_would_be_cramped_upright_turns_its_page_and_takes_its_heading():
    def of(columns, last):
        return Table("", "Table", "", pd.DataFrame([[*["0.123"] * (columns - 1), last]]).rename(columns=str), ())

    def pages(*blocks):
        report = Report("", "")
        report.add(*blocks)
        document = docx.Document(io.BytesIO(to_word(report, {})))
        return [
            (
                round(page.page_width.mm),
                [
                    getattr(each, "text", None) or round(sum(column.width.mm for column in each.columns))
                    for each in page.iter_inner_content()
                    if getattr(each, "text", "a table").strip() not in ("", "Table.")
                ],
            )
            for page in document.sections
        ]

    words = "Units in a layer 16; " * 6
    assert pages(of(9, words)) == [(297, [261])]
    assert pages(of(9, "1"), Heading("Wide", 1), of(9, words), of(9, words), of(8, words)) == [
        (210, [174]),
        (297, ["Wide", 261, 261]),
        (210, [174]),
    ]


def test_a_wide_table_goes_on_in_parts_in_word(binary_study, tmp_path):
    long = table(binary_study, "performance")
    write_table(long, tmp_path / "a.docx")
    headers = [
        [" ".join(cell.text.split()) for cell in each.rows[0].cells]
        for each in docx.Document(tmp_path / "a.docx").tables
    ]
    assert len(headers) > 1 and {each[0] for each in headers} == {"Model"}
    assert [title for each in headers for title in each[1:]] == list(as_shown(long).cells)[1:]


def test_a_table_too_long_or_empty_for_word_is_refused(tmp_path):
    with pytest.raises(InputError, match="Take it as CSV"):
        write_table(pd.DataFrame({"row": range(30_000)}), tmp_path / "a.docx")
    with pytest.raises(InputError, match="no rows"):
        write_table(LONG[:0], tmp_path / "a.docx")


def test_the_command_prints_and_writes_a_table_as_shown(binary_study, tmp_path):
    save_study(binary_study, path := tmp_path / "a.study")

    def run(*more):
        return CliRunner().invoke(main, ["table", str(path), "performance", *map(str, more)])

    printed = pd.read_csv(io.StringIO(run("--as-shown").stdout))
    assert printed["Model"].tolist() == ["Logistic regression", "Lasso", "Random forest", "Gradient boosting"]
    auc = table(binary_study, "performance", metrics=["auc"]).iloc[0]
    assert printed["AUC (95% CI)"][0] == "{estimate:.3f} ({lower:.3f} to {upper:.3f})".format(**auc)
    run("--out", tmp_path / "long.csv")
    assert (tmp_path / "long.csv").read_text("utf-8") == run().stdout
    refused = run("--out", tmp_path / "a.txt")
    assert refused.exit_code == 2 and ".csv, .docx or .xlsx" in refused.stderr


def test_one_class_of_several_is_named_beside_another_outcome():
    long = LONG.assign(outcome=["Vitamin D < 50", "HbA1c grade"], **{"class": ["below 50", "1"]})
    assert as_shown(long).plain["Class"].tolist() == ["below 50", "1"]
    assert as_shown(long.replace({"class": {"1": ""}})).plain["Class"].tolist() == ["below 50", "All classes"]
    assert ["Class" in caption_of("T", long[place : place + 1]).text for place in (0, 1)] == [False, True]


@pytest.mark.parametrize("name", TABLES)
def test_every_table_can_be_shown_and_loses_no_note(crowded_studies, name):
    options = {"by": "site"} if name.startswith("subgroup") else {}
    for study in crowded_studies[2:]:
        long = table(study, name, models=NAMES[2:3], **options)
        shown = as_shown(long)
        assert shown.cells.empty == long.empty
        assert all(note in " ".join(shown.notes) for note in long.get("note", pd.Series()).dropna())
