"""The equation as one SELECT, in what SQLite and PostgreSQL have in common."""

import textwrap
from collections import Counter, defaultdict

from dashboard_core.errors import InputError
from dashboard_core.sharing.exports.description import Description
from dashboard_core.sharing.exports.expressions import ARITHMETIC, Expression, Language, lines_of
from dashboard_core.sharing.exports.questions import Question
from dashboard_core.wording.export import printable

# PostgreSQL allows 1,664 columns in a result.
MOST_LINES = 1_600
FORMS = {
    **ARITHMETIC,
    **{name: f"{name}({{}})" for name in ("exp", "ln", "abs", "floor")},
    "power": "power({}, {})",
    "max": "CASE WHEN {0} > {1} THEN {0} ELSE {1} END",
    "min": "CASE WHEN {0} < {1} THEN {0} ELSE {1} END",
    "if": "CASE WHEN {} THEN {} ELSE {} END",
    "and": "({} AND {})",
    "or": "({} OR {})",
    "not": "(NOT {})",
}
SIGNS = "+-.eE "
READING = (
    "It reads the table records and changes nothing. It gives each row with filled_in (how many predictors were), "
    "outside_range (how many are outside the range in training) and risk (from 0 to 1). "
    "It needs PostgreSQL, or SQLite 3.35 with its maths functions."
)


def to_sql(description: Description) -> bytes:
    notes = [description.title, f"The risk of {description.event}.", *description.whom, *description.about, READING]
    heading = [f"-- {line}" for note in notes for line in textwrap.wrap(" ".join(printable(note).split()), 110)]
    results = zip(("filled_in", "outside_range", "risk"), (*description.counts, description.risk), strict=True)
    columns = []
    for name, result in results:
        query = _subquery(result, description)
        columns.append(f"{query} AS {name}" if result is description.risk else f"CAST({query} AS INTEGER) AS {name}")
    return "\n".join([*heading, "SELECT records.*,", ",\n".join(columns), "FROM records;", ""]).encode(errors="replace")


def _subquery(result: Expression, description: Description) -> str:
    """Of one row. Each stage adds the lines that need only earlier stages, and LIMIT keeps it from being inlined."""
    read = {each: f"x{place}" for place, each in enumerate(description.questions, 1)}
    lines = lines_of([result])
    if len(lines) + len(read) > MOST_LINES:
        raise InputError(
            f'"{description.named.name}" has too many terms for one SELECT. Use ONNX, or fewer predictors.'
        )
    names, stage_of, wanted = {each: f"v{place}" for place, each in enumerate(lines, 1)}, dict[Expression, int](), set()

    def special(line: Expression, parts: list[str]) -> str:
        if line.operation == "pick":
            return _pick(parts[0], line.data.tolist())
        wanted.add(line.data)
        return {"place": "{}", "answer": "coalesce({}, 0.0)", "gap": "({} IS NULL)"}[line.operation].format(
            read[line.data]
        )

    def stage(line: Expression) -> int:
        return max((stage_of[part] if part in names else stage(part) for part in line.parts), default=0)

    language, stages = Language(FORMS, special), defaultdict(list)
    for line in lines:
        stage_of[line] = stage(line) + 1
        stages[stage_of[line]].append(f"{language.write(line, names)} AS {names[line]}")
    stages[0] = [f"{_reading(each)} AS {name}" for each, name in read.items() if each in wanted] or ["0 AS x0"]
    tables = [
        f"  s{place} AS (SELECT{' *,' * bool(place)}\n    "
        + ",\n    ".join(own)
        + f"\n  {f'FROM s{place - 1} ' * bool(place)}LIMIT 1)"
        for place, own in sorted(stages.items())
    ]
    return "(WITH\n" + ",\n".join(tables) + f"\n  SELECT CAST({names[result]} AS DOUBLE PRECISION) FROM s{max(stages)})"


def _pick(place: str, table: list[float]) -> str:
    usual = Counter(table).most_common(1)[0][0]
    cases = " ".join(f"WHEN {index} THEN {value!r}" for index, value in enumerate(table) if value != usual)
    return f"CASE {place} {cases} ELSE {usual!r} END"


def _reading(question: Question) -> str:
    # Unless its table is named, SQLite takes a column that does not exist for a piece of text.
    column = 'records."' + question.name.replace('"', '""') + '"'
    text, plain = f"CAST({column} AS TEXT)", "{}" if question.minds_case else "lower(trim({}))"

    def spelled(words: str) -> str:
        # The two databases lower other alphabets differently, so each is left to do it.
        is_simple = words.isascii() and not question.minds_case
        return _text(words.strip(" ").lower()) if is_simple else plain.format(_text(words))

    gaps = [old for old, new in question.spellings.items() if question.summary.is_category and new == question.gap]
    cases = " ".join(f"WHEN {spelled(old)} THEN {new!r}" for old, new in question.spellings.items() if old not in gaps)
    if question.summary.is_category:
        given = plain.format(f"coalesce({text}, '')")
        other = f"CASE WHEN {given} IN ({', '.join(map(spelled, gaps))}) THEN {question.gap} ELSE {question.unseen} END"
        return f"CASE {given} {cases}\n      ELSE {other} END" if cases else other
    # SQLite would take an empty text, or NA, for 0.
    is_number = f"ltrim({text}, '0123456789{SIGNS}') = '' AND trim({text}, '{SIGNS}') <> ''"
    value = f"CASE WHEN {is_number} THEN CAST({column} AS DOUBLE PRECISION) END"
    return f"CASE {plain.format(text)} {cases} ELSE {value} END" if cases else value


def _text(words: str) -> str:
    """A backslash never comes before a quotation mark, which it would escape under PostgreSQL's old setting."""
    quoted = words.replace("\0", "").replace("'", "''")
    if "\\'" not in f"{quoted}'":
        return f"'{quoted}'"
    mark = next(chr(code) for code in range(0xE000, 0xF8FF) if chr(code) not in words)
    return "replace('" + quoted.replace("\\", f"\\{mark}") + f"', '{mark}', '')"
