"""The equation as a workbook with live formulas, for one person and for a list. It has no macros and no links."""

import io
from collections.abc import Callable, Sequence
from typing import Any

from dashboard_core.errors import InputError
from dashboard_core.scoring.calculator import choices, range_in_words
from dashboard_core.sharing.exports.description import Description
from dashboard_core.sharing.exports.expressions import ARITHMETIC, Expression, Language, lines_of
from dashboard_core.sharing.exports.questions import Question
from dashboard_core.wording.workbook import plain_text

FORMS = {
    **ARITHMETIC,
    **{name: f"{name.upper()}({{}})" for name in ("exp", "ln", "abs", "not")},
    **{name: f"{name.upper()}({{}},{{}})" for name in ("power", "max", "min", "and", "or")},
    "floor": "INT({})",
    "if": "IF({},{},{})",
}
MOST_COLUMNS, MOST_ROWS, FEWEST_ROWS, MOST_FORMULAS = 16_000, 1_000, 20, 40_000
FIRST_ANSWER, FIRST_LISTED = 8, 3
# Stands for the row in a formula of the list.
ROW = "#"


def to_workbook(description: Description) -> bytes:
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        writer = _Writer(book, description)
        writer.one_person()
        writer.many_people()
    return buffer.getvalue()


def _cell(row: int, column: int, is_fixed: bool = False) -> str:
    from xlsxwriter.utility import xl_rowcol_to_cell

    return xl_rowcol_to_cell(row, column, is_fixed, is_fixed)


class _Writer:
    """The user's words go only into cells of text, never into a formula."""

    def __init__(self, book: Any, description: Description) -> None:
        self.description, self.questions = description, description.questions
        self.lines = lines_of([description.risk, *description.counts])
        self.names = [
            *(f"{each.name}, as read" for each in self.questions),
            *(each.label or f"step {place}" for place, each in enumerate(self.lines, 1)),
        ]
        if len(self.names) + len(self.questions) > MOST_COLUMNS:
            raise InputError(f'"{description.named.name}" has too many terms for a workbook. Use fewer predictors.')
        book.set_properties({"title": plain_text(description.title)})
        self.person, self.list, self.working, self.tables = map(
            book.add_worksheet, ("One person", "List", "Working", "Tables")
        )
        self.ranges: dict[tuple[Any, ...], str] = {}
        answer = {"bg_color": "#fff8dc", "border": 1, "border_color": "#d0d0d0", "align": "right", "valign": "top"}
        looks = {
            "title": {"bold": True, "font_size": 14},
            "heading": {"bold": True, "bottom": 1},
            "words": {"text_wrap": True, "valign": "top"},
            "aside": {"font_color": "#595959", "valign": "top", "align": "left", "indent": 1},
            "caution": {"font_color": "#9c4a00"},
            "risk": {"bold": True, "font_size": 14, "num_format": "0.0%"},
            "listed risk": {"bold": True, "num_format": "0.0%"},
            "number": answer,
            "level": answer | {"num_format": "@"},
        }
        self.looks = {name: book.add_format(look) for name, look in looks.items()}

    def put(self, sheet: Any, row: int, column: int, words: str, look: str = "") -> None:
        sheet.write_string(row, column, plain_text(words), self.looks.get(look))

    def work(self, sheet: Any, row: int, column: int, formula: str, look: str = "") -> None:
        # With no result stored, a spreadsheet works it out on opening, and a preview shows no false 0%.
        sheet.write_formula(row, column, f"={formula}", self.looks.get(look), "")

    def table(self, values: Sequence[float | str]) -> str:
        """The address of a column of the last sheet that holds them."""
        if (key := tuple(values)) not in self.ranges:
            column = len(self.ranges)
            for row, value in enumerate(values):
                if not isinstance(value, str):
                    self.tables.write_number(row, column, value)
                elif value:
                    self.put(self.tables, row, column, value)
            self.ranges[key] = f"Tables!{_cell(0, column, True)}:{_cell(len(values) - 1, column, True)}"
        return self.ranges[key]

    def reading(self, question: Question, cell: str) -> str:
        """MATCH would take the * and ? of a level for wildcards, so EXACT is used."""
        spellings, plain = question.spellings, '{}&""' if question.minds_case else "LOWER(TRIM({}))"
        if not spellings:
            return f'IF(ISNUMBER({cell}),{cell},"")'
        found = f"EXACT({plain.format(self.table(list(spellings)))},{plain.format(cell)})"
        values = self.table(list(spellings.values()))
        if question.summary.is_category:
            return f"IFERROR({question.unseen}+SUMPRODUCT({found}*({values}-{question.unseen})),{question.gap})"
        return f'IF(ISNUMBER({cell}),{cell},IFERROR(SUMPRODUCT({found}*{values})/SUMPRODUCT({found}*1),""))'

    def formulas(self, answers: Sequence[str], place: Callable[[int], str]) -> tuple[list[str], str, str]:
        """The working, whose cells are at each `place`, then the formulas of the risk and of its note."""
        read = {each: place(index) for index, each in enumerate(self.questions)}
        names = {each: place(index) for index, each in enumerate(self.lines, len(read))}

        def special(line: Expression, parts: list[str]) -> str:
            if line.operation == "pick":
                return f"INDEX({self.table(line.data.tolist())},{parts[0]}+1)"
            return {"place": "{}", "answer": "N({})", "gap": "NOT(ISNUMBER({}))"}[line.operation].format(
                read[line.data]
            )

        language = Language(FORMS, special)
        working = [*map(self.reading, self.questions, answers), *(language.write(each, names) for each in self.lines)]
        filled, outside = (names[each] for each in self.description.counts)
        note = (
            f'IF({outside}>0,"Outside the range in training: "&{outside}&". ","")'
            f'&IF({filled}>0,"Not known or not recognised, so filled in: "&{filled}&".","")'
        )
        unless_empty = f'IF(COUNTA({answers[0]}:{answers[-1]})=0,"",{{}})' if answers else "{}"
        return working, unless_empty.format(names[self.description.risk]), unless_empty.format(note)

    def guide(self, sheet: Any, question: Question, *corners: int) -> Any:
        """Offers the levels or asks for a number, and gives the look of those cells."""
        if options := choices(question.summary):
            sheet.data_validation(*corners, {"validate": "list", "source": f"={self.table(options)}"})
        else:
            rule = {"validate": "decimal", "criteria": ">", "value": -1e30}
            sheet.data_validation(*corners, rule | {"error_message": "Type a number, or leave it empty."})
        return self.looks["level" if question.summary.is_category else "number"]

    def one_person(self) -> None:
        sheet, description = self.person, self.description
        sheet.hide_gridlines(2)
        sheet.fit_to_pages(1, 0)
        for column, width in enumerate((46, 24, 38)):
            sheet.set_column(column, column, width)
        self.put(sheet, 0, 0, description.title, "title")
        self.put(sheet, 1, 0, "Fill in the yellow cells. Leave empty what is not known.")
        for column, heading in enumerate(("Question", "Answer", "")):
            self.put(sheet, FIRST_ANSWER - 1, column, heading, "heading")
        for row, question in enumerate(self.questions, FIRST_ANSWER):
            self.put(sheet, row, 0, description.labels.asking(question.name), "words")
            sheet.write_blank(row, 1, None, self.guide(sheet, question, row, 1, row, 1))
            self.put(sheet, row, 2, range_in_words(question.summary), "aside")
        answers = [f"'One person'!{_cell(row, 1)}" for row, _ in enumerate(self.questions, FIRST_ANSWER)]
        working, risk, note = self.formulas(answers, lambda index: f"Working!{_cell(index, 1)}")
        self.working.set_column(0, 1, 36)
        for row, (name, formula) in enumerate(zip(self.names, working, strict=True)):
            self.put(self.working, row, 0, name)
            self.work(self.working, row, 1, formula)
        risk, note = (each.replace("'One person'!", "") for each in (risk, note))
        self.put(sheet, 3, 0, f"Risk of {description.event}", "words")
        self.work(sheet, 3, 1, risk, "risk")
        people = 'IF(ROUND(B4,3)<0.01,"Fewer than 1",IF(ROUND(B4,3)>0.99,"More than 99","About "&ROUND(100*B4,0)))'
        self.work(sheet, 3, 2, f'IF(B4="","",{people}&" in 100 people like this")', "aside")
        self.work(sheet, 5, 0, note, "caution")
        sheet.freeze_panes(FIRST_ANSWER, 0)
        top = FIRST_ANSWER + len(answers) + 1
        self.put(sheet, top, 0, "Whom it is for", "heading")
        for row, words in enumerate([*description.whom, *description.about], top + 1):
            sheet.merge_range(row, 0, row, 2, "", self.looks["words"])
            sheet.set_row(row, 15 * (1 + len(words) // 110))
            self.put(sheet, row, 0, words, "words")

    def many_people(self) -> None:
        """An identifier, the answers, the risk and its note, and then the working, folded away."""
        sheet, asked = self.list, len(self.questions)
        rows = min(max(MOST_FORMULAS // len(self.names) // 10 * 10, FEWEST_ROWS), MOST_ROWS)
        first, last = asked + 3, FIRST_LISTED + rows - 1
        self.put(sheet, 0, 0, f"Risk of {self.description.event}", "title")
        self.put(sheet, 1, 0, f"Paste values, one person a row. For more than {rows:,}, copy the whole last row down.")
        headings = ["Person", *(self.description.labels.asking(each.name) for each in self.questions), "Risk", "Note"]
        for column, heading in enumerate([*headings, *self.names]):
            self.put(sheet, FIRST_LISTED - 1, column, heading, "heading")
            width = 60 if column == first - 1 else min(max(len(heading) + 2, 12), 40)
            sheet.set_column(column, column, width, None, {"level": 1, "hidden": True} if column >= first else {})
        looks = [self.guide(sheet, each, FIRST_LISTED, at, last, at) for at, each in enumerate(self.questions, 1)]
        sheet.freeze_panes(FIRST_LISTED, 1)

        def place(column: int) -> str:
            return _cell(0, column).removesuffix("1") + ROW

        working, risk, note = self.formulas([place(at + 1) for at in range(asked)], lambda at: place(first + at))
        for row in range(FIRST_LISTED, last + 1):
            for column, look in enumerate([self.looks["level"], *looks]):
                sheet.write_blank(row, column, None, look)
            cells = [(risk, "listed risk"), (note, "caution"), *((each, "") for each in working)]
            for column, (formula, look) in enumerate(cells, asked + 1):
                self.work(sheet, row, column, formula.replace(ROW, str(row + 1)), look)
