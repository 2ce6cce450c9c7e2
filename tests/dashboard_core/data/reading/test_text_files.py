import csv
import gzip

import pytest

from dashboard_core.data.read import read_cohort
from dashboard_core.data.reading import delimited, limits
from dashboard_core.errors import InputError
from dashboard_core.spec import Reading
from tests.dashboard_core.data.reading.files import ROWS, listed, written

CLEAN = written()


def with_numbers(spell):
    return [
        ROWS[0],
        *([*row[:3], *(spell(float(cell)) if cell else "" for cell in row[3:5]), *row[5:]] for row in ROWS[1:]),
    ]


def continental(number, group="."):
    return f"{number:,.2f}".translate({ord(","): group, ord("."): ","})


SAME = {
    "semicolons": written(delimiter=";"),
    "tabs": written(delimiter="\t"),
    "bars": written(delimiter="|"),
    "all quoted": written(quoting=csv.QUOTE_ALL),
    "space after the separator": written(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "decimal comma": written(with_numbers(lambda number: continental(number, "")), delimiter=";"),
    "quoted decimal comma": written(with_numbers(lambda number: continental(number, ""))),
    "thousands commas": written(with_numbers("{:,.2f}".format)),
    "thousands points": written(with_numbers(continental), delimiter=";"),
    "thousands spaces": written(with_numbers(lambda number: continental(number, "\xa0")), delimiter=";"),
    "exponents": written(with_numbers("{:.6E}".format)),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": written(delimiter="\t").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "gzip": gzip.compress(CLEAN.encode()),
    "titles": "Clinic audit, spring\nExported,2024-08-01\n\n" + CLEAN,
    "titles over decimal commas": "Audit, spring\nA, B\nC, D\n" + written(with_numbers(continental), delimiter=";"),
    "separator line": "sep=;\n" + written(delimiter=";"),
    "group names": ",,Body,Body,,Other,\n" + CLEAN,
    "units row": written([ROWS[0], ["", "", "years", "kg", "(EUR)", "", ""], *ROWS[1:]]),
    "empty rows": written([[], *ROWS[:3], [""] * 7, ["  "], *ROWS[3:], [""] * 7, []]),
    "empty columns": written([["", *row[:3], "", *row[3:], ""] for row in ROWS]),
    "separator after data rows": written([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
    "spaces": written([[f" {cell}\xa0" for cell in row] for row in ROWS]),
    "totals": CLEAN + "Total,,320,320.15,19686.15,,\n",
    "footnote": CLEAN + "\nSource: clinic records\n",
    "separate accents": CLEAN.replace("ö", "o\u0308", 1),
}


def read(content, reading=Reading()):  # noqa: B008
    return read_cohort(content if isinstance(content, bytes) else content.encode(), reading)


def test_clean_file(tmp_path):
    (tmp_path / "audit.dat").write_text(CLEAN, encoding="utf-8")
    cohort = read_cohort(tmp_path / "audit.dat")
    kinds = ["identifier", "date", "number", "number", "number", "category", "category"]
    assert [column.kind for column in cohort.columns] == kinds
    assert listed(cohort.frame["weight"]) == [81.5, 70.25, None, 102, 66.4]
    assert list(cohort.frame["site"].cat.categories) == ["Leeds, UK", "Malmö", "Zürich"]
    assert (cohort.name, cohort.notes) == ("audit.dat", ())
    assert (cohort.origin.format, cohort.origin.delimiter, cohort.origin.header_row) == ("CSV", ",", 1)


@pytest.mark.parametrize("form", SAME)
def test_other_forms_give_the_same_cohort(form):
    cohort = read(SAME[form])
    assert cohort.fingerprint == read(CLEAN).fingerprint
    assert not any(column.question for column in cohort.columns)


@pytest.mark.parametrize("form", ["titles", "units row", "totals", "footnote"])
def test_rows_left_out_are_noted(form):
    assert len(read(SAME[form]).notes) == 1


@pytest.mark.parametrize("text", ["垦聪蹬壁", "Заду", "37 ℃ µm № 5 👩‍💻", "é"])
def test_utf8_is_never_taken_for_another_encoding(text):
    assert read(f"a,b\n1,{text}\n").frame["b"][0] == text


def test_accent_far_into_a_windows_file(monkeypatch):
    monkeypatch.setattr(delimited, "SAMPLE_BYTES", 64)
    assert read(("a,b\n" + "1,York\n" * 300 + "2,Malmö\n").encode("cp1252")).frame["b"].iloc[-1] == "Malmö"


def test_blank_and_repeated_headers_are_renamed_and_noted():
    cohort = read("bp,bp,,bp_2\n120,130,5,7\n121,135,6,8\n")
    assert list(cohort.frame) == ["bp", "bp_2_", "column_3", "bp_2"]
    assert listed(cohort.frame["bp_2"]) == [7, 8]
    assert '"bp_2_", "column_3"' in cohort.notes[0]


def test_names_stay_literal():
    names = ["<b>", "25(OH)D <50", "a.b", "a[0]", "$cost$", "=SUM(A1)"]
    assert list(read(written([names, range(6)])).frame) == names


def test_row_names_from_r():
    assert read('"age"\t"sex"\n"1"\t50\t"F"\n"2"\t61\t"M"\n').frame["age"].tolist() == [50, 61]


def test_header_row_can_be_chosen():
    assert list(read("7,3\n1,2\n5,6\n", Reading(header_row=1)).frame) == ["7", "3"]
    assert list(read("a,b\nc,d\nx,y\n", Reading(header_row=2)).frame) == ["c", "d"]


@pytest.mark.parametrize(
    "text",
    [
        "extent,age,died\nPartial,50,0\nTotal,61,1\nTotal,70,0\n",
        "id,age,died\nP1,50,0\nP2,61,1\nP3,,\n",
        "id,crp,troponin,alt\nP1,<5,<3,<10\nP2,6,7,12\nP3,8,9,14\n",
        "id,,sex\nP1,not done,M\nP2,5,F\nP3,6,F\n",
        "id,a,b,c\nP1,pending,refused,lost\nP2,1,2,3\nP3,4,5,6\n",
        "name,age,died\nAb Cd,50,0\nEf Gh,61,1\nIj Kl,,\n",
    ],
)
def test_people_are_not_taken_for_totals_units_or_footnotes(text):
    assert len(read(text)) == 3


def test_short_lines_are_padded_and_noted():
    cohort = read("a,b,c\n1,2,3\n4,5\n7,8,9\n")
    assert listed(cohort.frame["c"]) == [3, None, 9]
    assert "line 3" in cohort.notes[0]


@pytest.mark.parametrize("size", [7, 30, 1000])
def test_line_breaks_and_inch_marks_in_cells_survive_any_block_size(monkeypatch, size):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", size)
    cohort = read("n,height,note\n" + '1,5\'10",plain\n2,6\'1","two\nlines, ""quoted"""\n' * 4)
    assert listed(cohort.frame["note"]) == ["plain", 'two\nlines, "quoted"'] * 4
    assert listed(cohort.frame["height"]) == ["5'10\"", "6'1\""] * 4


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \n\n", "empty"),
        ("a,b\n", "no data rows"),
        ("a,b\n,\n", "no data rows"),
        (CLEAN[:-20], "truncated: it ends in line 6"),
        ('a,b\n1,"x\n', "quotation mark on line 2"),
        ('a,b,c\n1,",2\n3,x,4\n5,",6\n', "quotation mark on line 2"),
        (gzip.compress(CLEAN.encode())[:-20], "truncated"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "Line 3 has 3 cells"),
        ("67,81.5,Yes\n54,70.2,No\n48,66.1,No\n", "no header"),
        ("Dear all\nThe data will follow next week\n", "not a table"),
        ('[{"a": 1, "b": 2}]', "JSON"),
        ("<!DOCTYPE html><p>Sign in", "web page"),
        (b"%PDF-1.7", "PDF"),
        (bytes(range(128)) * 4, "binary"),
    ],
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_cohort(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="folder"):
        read_cohort(tmp_path)


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("MAX_BYTES", "4 bytes"),
        ("MAX_UNPACKED_BYTES", "unpacked"),
        ("MAX_ROWS", "4 rows"),
        ("MAX_COLUMNS", "4 columns"),
        ("MAX_CELLS", "4 cells"),
    ],
)
def test_limits(monkeypatch, limit, words):
    monkeypatch.setattr(limits, limit, 4)
    with pytest.raises(InputError, match=words):
        read(SAME["gzip"])
