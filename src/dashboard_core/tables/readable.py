"""A long table in its reader's form: words for keys, rounded numbers, and intervals beside their estimates."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, product, starmap

import pandas as pd

from dashboard_core.tables.tuning import SETTING
from dashboard_core.wording.captions import names_its_class
from dashboard_core.wording.words import interval_text, label_of, number_words, word

TASK_COLUMNS = ("outcome", "predictor_set", "cohort", "class")
MODEL_COLUMNS = ("model", "reference")
KEY_COLUMNS = ("metric", "method", "tuner", "tuned_on", "decision", "topic", "part")
PER_METRIC = ("metric", "estimate", "lower", "upper", "p_value", "p_holm", "convention", "note")
MOST_METRICS_SIDE_BY_SIDE = 8
MARKERS, MARKER_GAP = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ", "\u202f"
NO_VALUE, ALL_CLASSES = "—", "All classes"
_ONLY_NUMBERS = re.compile(r"(?:[-\d.,%()\[\]e ]|to)+")
_SIGN = re.compile(r"(?<![^ (\[])-(?=\d)")

Place = tuple[int | None, str]


@dataclass(frozen=True, eq=False)
class Shown:
    """A table as pages, downloads, commands and reports show it. Every cell is text.

    `general` notes are about the whole table. Each of the `marked` notes is about some places: a line, or None for the
    header, and a column.
    """

    plain: pd.DataFrame
    general: tuple[str, ...] = ()
    marked: Mapping[str, Sequence[Place]] = field(default_factory=dict)

    @property
    def cells(self) -> pd.DataFrame:
        """With a raised letter wherever a footnote applies."""
        marks: dict[Place, list[str]] = {}
        for marker, places in zip(_markers(), self.marked.values(), strict=False):
            for place in places:
                marks.setdefault(place, []).append(marker)
        cells, titles = self.plain.copy(), {}
        for (line, column), markers in marks.items():
            if line is None:
                titles[column] = column + MARKER_GAP.join(markers)
            else:
                cells.at[line, column] = f"{cells.at[line, column] or NO_VALUE}{MARKER_GAP.join(markers)}"
        return cells.rename(columns=titles)

    @property
    def notes(self) -> tuple[str, ...]:
        return (
            *self.general,
            *(f"{marker}\u00a0{note}" for marker, note in zip(_markers(), self.marked, strict=False)),
        )

    @property
    def flat(self) -> pd.DataFrame:
        """For CSV, which has no foot: no markers, and what is said of a line stands at its end."""
        remarks = [
            " ".join(note for note, places in self.marked.items() if line in dict(places)) for line in self.plain.index
        ]
        return self.plain.assign(Note=remarks) if any(remarks) else self.plain


def as_shown(table: pd.DataFrame, without: Sequence[str] = ()) -> Shown:
    """A long table in its reader's form, less the columns `without`: one line a model, its metrics side by side."""
    table = table.reset_index(drop=True)
    plain, places = _laid_out(table.drop(columns=[*without, "convention", "note"], errors="ignore"), len(table))
    plain = plain.map(_with_minus_signs)
    general, marked = _general_notes(table), {}
    for note, rows in _remarks(table).items():
        if len(rows) == len(table):
            general.append(note)
        else:
            marked[note] = _fewest_places(places, rows, plain)
    return Shown(plain, tuple(general), dict(sorted(marked.items(), key=lambda each: _reading_order(each[1], plain))))


def readable(table: pd.DataFrame, notes: bool = True) -> pd.DataFrame:
    """Every cell as text. A few metrics go side by side, and task columns that never vary are left out.

    Without `notes`, conventions and notes are left out too: show `footnotes(table)` under it.
    """
    kept = table.drop(columns=[] if notes else ["convention", "note"], errors="ignore")
    return _laid_out(kept, MOST_METRICS_SIDE_BY_SIDE)[0]


def _laid_out(table: pd.DataFrame, most_metrics: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The cells, and the `line` and `column` in which each long row ends up."""
    dull = [name for name in TASK_COLUMNS if name in table and name not in varying_task_columns(table)]
    table = table.drop(columns=[*dull, *(name for name in table if name.startswith(SETTING))]).reset_index(drop=True)
    table = _with_telling_sizes(table.drop(columns=["weighting", "basis"], errors="ignore"))
    if {"variable", "group", "summary"} <= set(table):
        return _groups_side_by_side(table)
    if {"metric", "estimate"} <= set(table) and 0 < table["metric"].nunique() <= most_metrics:
        return _metrics_side_by_side(table)
    text = _as_text(table)
    return text, pd.DataFrame({"line": table.index, "column": next(iter(text), "")})


def _with_minus_signs(cell: str) -> str:
    """As journals print them. A spreadsheet would also take "-0.1 (-0.3 to 0.1)" for a formula."""
    return _SIGN.sub("−", cell) if "-" in cell and _ONLY_NUMBERS.fullmatch(cell) else cell


def _markers() -> Iterator[str]:
    return ("".join(letters) for length in count(1) for letters in product(MARKERS, repeat=length))


def _remarks(table: pd.DataFrame) -> dict[str, pd.Index]:
    """Each distinct convention and note, with its rows."""
    found: dict[str, pd.Index] = {}
    if {"metric", "convention"} <= set(table):
        used = table[table["convention"].fillna("") != ""].groupby(["metric", "convention"], sort=False)
        found |= {f"{word(str(metric)).label}: {convention}.": rows.index for (metric, convention), rows in used}
    if "note" in table:
        noted = table[table["note"].fillna("") != ""].groupby("note", sort=False)
        found |= {str(note): rows.index for note, rows in noted}
    return found


def _fewest_places(places: pd.DataFrame, rows: pd.Index, cells: pd.DataFrame) -> list[Place]:
    """A note about a whole column is marked in its header, and one about a whole line in its first cell."""
    noted = pd.Series(places.index.isin(rows), index=places.index)
    whole_column, whole_line = (noted.groupby(places[part]).transform("all") for part in ("column", "line"))
    whole_column &= len(cells) > 1
    whole_line &= places["line"].duplicated(keep=False)
    found = (
        (None, column) if whole_column[row] else (line, cells.columns[0] if whole_line[row] else column)
        for row, line, column in places.loc[rows].itertuples()
    )
    return list(dict.fromkeys(found))


def _reading_order(places: Sequence[Place], cells: pd.DataFrame) -> tuple[int, int]:
    return min((-1 if line is None else line, list(cells).index(column)) for line, column in places)


def _general_notes(table: pd.DataFrame) -> list[str]:
    ways, bases = (table.get(name, pd.Series()).dropna().unique() for name in ("weighting", "basis"))
    return [*(f"Estimates are {words}; counts are not." for words in ways), *filter(None, bases)]


def varying_task_columns(table: pd.DataFrame) -> list[str]:
    """Those that a reader needs. A class adds nothing to an outcome that is named for it."""
    varying = [name for name in TASK_COLUMNS if name in table and table[name].nunique(dropna=False) > 1]
    if {"outcome", "class"} <= set(varying) and all(
        starmap(names_its_class, table[["outcome", "class"]].drop_duplicates().to_numpy())
    ):
        varying.remove("class")
    return varying


def footnotes(table: pd.DataFrame) -> list[str]:
    """The table's conventions, then each distinct note with the models that it is about."""
    lines = [*_general_notes(table), *_remarks(table.drop(columns="note", errors="ignore"))]
    if "note" in table:
        for note, rows in table[table["note"].fillna("") != ""].groupby("note", sort=False):
            some = "model" in table and rows["model"].nunique() < table["model"].nunique()
            lines.append(f"{', '.join(map(label_of, rows['model'].unique()))}. {note}" if some else str(note))
    return lines


def _with_telling_sizes(table: pd.DataFrame) -> pd.DataFrame:
    """`people` and `effective_n` are shown only where they differ from the count of rows."""
    if "people" not in table or not (counts := [name for name in ("n", "flagged", "remaining") if name in table]):
        return table
    if "effective_n" in table and table["effective_n"].equals(table["people"]):
        table = table.drop(columns="effective_n")
    has_repeats = (table["people"].astype(float) < table[counts[0]].astype(float)).any()
    return table.rename(columns={"n": "rows"}) if has_repeats else table.drop(columns="people")


def _as_text(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(_texts(table, list(table)), index=table.index, dtype="str")


def _texts(table: pd.DataFrame, names: list[str]) -> dict[str, list[str]]:
    """The cells under each title, less the columns that are blank throughout."""
    shown = {}
    # `lower` and `upper` belong to the column before them, as `ppv_lower` and `ppv_upper` do.
    limits = {names[at - 1]: names[at : at + 2] for at, name in enumerate(names) if name.split("_")[-1] == "lower"}
    for name in names:
        if name in limits:
            keys = table["metric"] if name == "estimate" and "metric" in table else [name] * len(table)
            parts = (table[part] for part in (name, *limits[name]))
            interval = " (95% CI)" if table[limits[name][0]].notna().any() else ""
            shown[word(name).label + interval] = list(map(interval_text, keys, *parts))
        elif not any(name in pair for pair in limits.values()):
            shown[word(name).label] = _column_text(name, table[name])
    return {title: texts for title, texts in shown.items() if any(texts) or not texts}


def _column_text(name: str, column: pd.Series) -> list[str]:
    """Plain lists, since pandas' overhead on a few rows is felt at each move of a slider."""
    cells = zip(column.tolist(), column.isna().tolist(), strict=True)
    if pd.api.types.is_bool_dtype(column):
        return ["Yes" if not absent and value else "" for value, absent in cells]
    if pd.api.types.is_integer_dtype(column):
        return ["" if absent else f"{number:,}" for number, absent in cells]
    if pd.api.types.is_float_dtype(column):
        return [number_words(name, number) for number, _ in cells]
    texts = column.astype("str").fillna("").tolist()
    if name == "class":
        return [each or ALL_CLASSES for each in texts]
    if name in MODEL_COLUMNS:
        return list(map(label_of, texts))
    return [word(key).label for key in texts] if name in KEY_COLUMNS else texts


def _metrics_side_by_side(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    keys = [name for name in table if name not in PER_METRIC]
    line = table.groupby(keys, sort=False, dropna=False).ngroup() if keys else pd.Series(0, index=table.index)
    firsts = table[~line.duplicated()].set_axis(line.unique())
    before = keys[: list(table).index("metric")]
    parts, columns, several = [_as_text(firsts[before])], {}, table["metric"].nunique() > 1
    for metric, rows in table.set_axis(line).groupby("metric", sort=False):
        measures = [name for name in ("estimate", "lower", "upper", "p_value", "p_holm") if name in rows]
        text, label = _texts(rows, measures), word(str(metric)).label
        titles = {title: f"{title}, {label}" if several else title for title in text}
        titles |= {"Estimate": label, "Estimate (95% CI)": f"{label} (95% CI)"}
        titled = {titles[title]: cells for title, cells in text.items()} or {label: [""] * len(rows)}
        parts.append(pd.DataFrame(titled, index=rows.index, dtype="str"))
        columns[metric] = parts[-1].columns[0]
    parts.append(_as_text(firsts[keys[len(before) :]]))
    if "note" in table or "convention" in table:
        remarks = {number: " ".join(footnotes(rows)) for number, rows in table.groupby(line)}
        parts.append(_as_text(pd.DataFrame({"note": remarks})))
    places = pd.DataFrame({"line": line, "column": table["metric"].map(columns)})
    return pd.concat(parts, axis=1).fillna("").reset_index(drop=True), places


def _groups_side_by_side(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A table of baseline characteristics. What describes a whole variable stands on its first line only."""
    tasks = [name for name in TASK_COLUMNS if name in table]
    keys = [*tasks, "variable", "level"]
    line = table.groupby(keys, sort=False, dropna=False).ngroup()
    firsts = table[~line.duplicated()].set_axis(line.unique())
    by = "heading" if "heading" in table else "group"
    groups = table.assign(line=line).pivot(index="line", columns=by, values="summary")[table[by].unique()]
    lead = _as_text(firsts[keys])
    tail = _as_text(firsts[[name for name in ("missing", "smd", "p_value", "test") if name in table]])
    later = firsts.duplicated([*tasks, "variable"])
    lead.loc[later, "Variable"], tail.loc[later] = "", ""
    groups = groups.rename(columns=lambda name: f"{name} (group)" if name in [*lead, *tail] else name)
    places = pd.DataFrame({"line": line.groupby(table["variable"]).transform("min"), "column": "Variable"})
    return pd.concat([lead, groups, tail], axis=1).fillna("").reset_index(drop=True), places
