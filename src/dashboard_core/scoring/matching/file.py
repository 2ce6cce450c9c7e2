"""Reading a second file as the study read its own: the same names, kinds, levels and units."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from dashboard_core.arrays import Flags
from dashboard_core.data.cohort import Cohort, as_levels
from dashboard_core.data.filters import holds_text, level_index
from dashboard_core.data.prepare import inputs, needed, replay, sources
from dashboard_core.data.read import Batch, Source, column_names, read_batches, read_cohort
from dashboard_core.data.reading.entries import fold
from dashboard_core.errors import InputError
from dashboard_core.phrases import quoted
from dashboard_core.recipes.inputs import Input
from dashboard_core.scoring.matching.bands import into_levels
from dashboard_core.scoring.matching.likeness import MISSING, plain_name
from dashboard_core.spec import ColumnReading, Kind, Matching, Reading, Step
from dashboard_core.study.needs import Expected

MOST_ROWS_SAMPLED = 200_000


@dataclass(frozen=True, eq=False)
class Needs:
    """`names` are the columns wanted after the `steps`. `expected` describes those, and all that lie behind them.

    `trained` describes the predictors that no step alters, in the training rows alone. `person` is the study's
    identifier, and `saved` its matchings.
    """

    names: tuple[str, ...]
    expected: Mapping[str, Expected]
    steps: tuple[Step, ...]
    reading: Reading
    trained: Mapping[str, Input]
    person: str | None = None
    saved: tuple[Matching, ...] = ()


@dataclass(frozen=True, eq=False)
class Matched:
    """Rows of a file. `frame` is in the study's terms before its steps, and `found` is before the matching's too."""

    frame: pd.DataFrame
    found: pd.DataFrame
    unreadable: pd.DataFrame
    ragged: Flags
    kept: pd.DataFrame

    def __len__(self) -> int:
        return len(self.frame)

    def take(self, rows: Flags) -> "Matched":
        return Matched(*(part[rows] for part in vars(self).values()))

    @classmethod
    def joined(cls, parts: Sequence["Matched"]) -> "Matched":
        frame, found, unreadable, ragged, kept = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(_stacked(frame), _stacked(found), _stacked(unreadable), np.concatenate(ragged), _stacked(kept))


@dataclass(frozen=True, eq=False)
class SecondFile:
    source: Source
    needs: Needs
    matching: Matching = Matching()  # noqa: RUF009 (immutable)
    label: str = ""

    @property
    def name(self) -> str:
        return self.label or (Path(self.source).name if isinstance(self.source, str | Path) else "")

    def using(self, matching: Matching) -> Self:
        return self if matching == self.matching else replace(self, matching=matching)

    @property
    def to_save(self) -> Matching:
        return self.matching.changed(name=self.name, headers=self.headers)

    @cached_property
    def layout(self) -> Reading:
        """The study's corrections, and then this file's."""
        return Matching(reading=self.needs.reading.for_another_file()).plus(self.matching).reading

    @cached_property
    def headers(self) -> tuple[str, ...]:
        wanted = [self.matching.column(name).header or name for name in self.needs.expected]
        return column_names(self.source, self.layout, wanted)

    def header_of(self, name: str) -> str | None:
        """Capitals, spaces and underscores may differ. A column that was given to another is not taken again."""
        given = self.matching.column(name).header
        taken = {match.header for each, match in self.matching.columns.items() if each in self.needs.expected}
        if (wanted := given or name) in self.headers:
            return wanted if given or wanted not in taken else None
        alike = [each for each in self._by_plain_name.get(plain_name(wanted), ()) if each not in self.needs.expected]
        return alike[0] if len(alike) == 1 and (given or alike[0] not in taken) else None

    @cached_property
    def _by_plain_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for header in self.headers:
            found.setdefault(plain_name(header), []).append(header)
        return found

    @cached_property
    def _plan(self) -> tuple[tuple[str, ...], tuple[Step, ...]]:
        wanted, steps = dict.fromkeys(self.needs.names), []
        for step in reversed(self.needs.steps):
            if step.name and (step.name not in wanted or self._has_ready_made(step.name)):
                continue
            if not step.name and any(self._does_without(name) for name in inputs(step)):
                continue
            wanted.pop(step.name, None)
            wanted |= dict.fromkeys(inputs(step))
            steps.append(step)
        return tuple(wanted), tuple(reversed(steps))

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that this file must supply, by the study's names."""
        return self._plan[0]

    @property
    def steps(self) -> tuple[Step, ...]:
        """Those of the study that replay on it."""
        return self._plan[1]

    def _has_ready_made(self, name: str) -> bool:
        """A derived column is taken from the file if that was asked for, or if it cannot be made."""
        if not self.needs.expected[name].is_derived:
            return False
        if self.matching.column(name).header or any(step.name == name for step in self.matching.prepare):
            return True
        parts = {part for step in needed(self.needs.steps, [name]) for part in inputs(step)}
        raw = [part for part in parts if not self.needs.expected[part].is_derived]
        return bool(self.header_of(name)) and not all(map(self.header_of, raw))

    def _does_without(self, name: str) -> bool:
        return self.matching.column(name).accepted and not self.header_of(name)

    @cached_property
    def own_steps(self) -> tuple[Step, ...]:
        expected = self.needs.expected
        return tuple(
            into_levels(step, expected[step.name].summary.levels)
            if step.cuts and not step.labels and step.name in expected and expected[step.name].kind == "category"
            else step
            for step in needed(self.matching.prepare, self.columns)
        )

    @cached_property
    def headers_read(self) -> dict[str, str | None]:
        """The file's name for each column that is read, or None if it lacks it."""
        names = dict.fromkeys(self.columns)
        for step in reversed(self.own_steps):
            names.pop(step.name, None)
            names |= dict.fromkeys(inputs(step))
        return {name: self.header_of(name) for name in names}

    @property
    def absent(self) -> list[str]:
        return [name for name, header in self.headers_read.items() if header is None]

    @property
    def cannot_be_made(self) -> list[str]:
        """Derived columns whose parts are absent. The file may have them ready made."""
        made = [step.name for step in self.steps if step.name and self.needs.expected[step.name].is_derived]
        return [name for name in dict.fromkeys(made) if set(sources(self.steps, [name])) & set(self.absent)]

    @property
    def spare(self) -> list[str]:
        return [header for header in self.headers if header not in self.headers_read.values()]

    @cached_property
    def _headers(self) -> dict[str, str]:
        headers = {name: header or name for name, header in self.headers_read.items()}
        used = list(headers.values())
        if len(set(used)) < len(used):
            twice = next(header for header in used if used.count(header) > 1)
            raise InputError(f'The column "{twice}" is matched to more than one predictor. Give each its own column.')
        return headers

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """As in the study, except that what the matching's own steps start from is whatever it looks like."""
        expected, made = self.needs.expected, {step.name: step for step in self.own_steps}
        kinds: dict[str, Kind] = {name: expected[name].kind for name in self._headers if name in expected}
        kinds |= {each: "number" for step in made.values() if not step.formula for each in _measured(step)}
        is_free = {each for step in made.values() if step.formula for each in inputs(step) if each in made}
        if free := {self._headers[name]: name for name in self._headers if name not in kinds or name in is_free}:
            seen = read_cohort(self.first_rows(free), self.layout.changed(sheet=None, header_row=None, columns={}))
            kinds |= {name: seen.column(header).kind for header, name in free.items()}
        return kinds

    def first_rows(self, headers: Iterable[str]) -> pd.DataFrame:
        """As they were typed."""
        return next(read_batches(self.source, self.layout, dict.fromkeys(headers, "identifier"))).frame

    def as_typed(self, headers: Iterable[str]) -> pd.DataFrame:
        batches = read_batches(self.source, self.layout, dict.fromkeys(headers, "identifier"))
        return _stacked([batch.frame for batch in batches])

    def batches(self, keep: Sequence[str] = ()) -> Iterator[Matched]:
        headers = self._headers
        kinds = {headers[name]: kind for name, kind in self.kinds.items()}
        # A kept column that is also a predictor is read once, however the caller spelled it.
        read_as = {plain_name(header): header for header in kinds}
        kept = {name: name if name in kinds else read_as.get(plain_name(name), name) for name in keep}
        reading = self.layout.changed(columns={header: self._corrections(name) for name, header in headers.items()})
        levels = {headers[name]: self._levels(name) for name, kind in self.kinds.items() if kind == "category"}
        wanted: dict[str, Kind] = {**dict.fromkeys(kept.values(), "identifier"), **kinds}
        for batch in read_batches(self.source, reading, wanted, self.name, levels):
            yield self._matched(batch, kept)

    def whole(self, keep: Sequence[str] = ()) -> Matched:
        return Matched.joined(list(self.batches(keep)))

    def sample(self) -> Matched:
        """The whole file, or rows at random from all through it if it is long."""
        parts: list[Matched] = []
        share, random = 1.0, np.random.default_rng(0)
        for part in self.batches():
            parts.append(part.take(random.random(len(part)) < share))
            if sum(map(len, parts)) > MOST_ROWS_SAMPLED:
                parts, share = [each.take(random.random(len(each)) < 0.5) for each in parts], share / 2
        return Matched.joined(parts)

    def as_written(self, name: str) -> pd.Series:
        """A column as levels, before it is matched."""
        header = self.header_of(name) or name
        reading = self.layout.changed(columns={header: self.layout.columns.get(name, ColumnReading())})
        batches = read_batches(self.source, reading, {header: "category"}, levels={header: self._levels(name)})
        return _stacked([batch.frame for batch in batches])[header]

    def under_the_studys_names(self, cohort: Cohort) -> Cohort:
        """The whole file as it reads by itself, with the matched columns renamed."""
        names = {header: name for name in self.needs.expected if (header := self.header_of(name))}
        taken = {*names, *names.values()}
        names |= {each.name: each.name for each in cohort.columns if each.name not in taken}
        columns = [replace(each, name=names[each.name]) for each in cohort.columns if each.name in names]
        frame = cohort.frame[[each for each in cohort.frame if each in names]].rename(columns=names)
        return replace(cohort, frame=frame, columns=tuple(columns))

    def _levels(self, name: str) -> tuple[str, ...]:
        return self.needs.expected[name].summary.levels if name in self.needs.expected else ()

    def _corrections(self, name: str) -> ColumnReading:
        """A number's codes and words are matched as it is read, since words would be lost after that."""
        given = self.layout.columns.get(name, ColumnReading())
        if self.kinds[name] == "category":
            return given
        pairs = {old: MISSING if _means_missing(new) else new for old, new in self.matching.column(name).levels.items()}
        if self.kinds[name] == "number":
            for new in (new for new in pairs.values() if new and np.isnan(pd.to_numeric(new, errors="coerce"))):
                raise InputError(
                    f'"{name}" holds numbers, so a value cannot become "{new}". Give a number, or missing.'
                )
        return given.changed(replace=given.replace | pairs)

    def _matched(self, batch: Batch, kept: Mapping[str, str]) -> Matched:
        def renamed(frame: pd.DataFrame, names: Mapping[str, str]) -> pd.DataFrame:
            return frame[list(names.values())].set_axis(list(names), axis=1)

        found = renamed(batch.frame, self._headers)
        made = replay(self.own_steps, found) if self.own_steps else found
        columns = {name: made[name] for name in self.columns}
        for name in self.columns:
            if (kind := self.needs.expected[name].kind) == "category":
                columns[name] = self._in_the_studys_levels(name, as_levels(made[name]))
            elif kind == "number" and holds_text(made[name]):
                raise InputError(f'"{name}" holds numbers in the study, but the step that makes it here gives text.')
        frame = pd.DataFrame(columns, found.index, copy=False)
        unreadable = renamed(batch.unreadable, self._headers).reindex(columns=frame.columns, fill_value=False)
        return Matched(frame, found, unreadable, batch.ragged, renamed(batch.frame, kept))

    def _in_the_studys_levels(self, name: str, values: pd.Categorical) -> pd.Categorical:
        """The study's levels stay even where no one has them, so that a filter or an outcome can still name them."""
        known, pairs = list(self._levels(name)), {}
        for old, new in self.matching.column(name).levels.items():
            if new in known or new == old:
                pairs[fold(old)] = new
            else:
                is_missing = _means_missing(new) and new.casefold() not in map(str.casefold, known)
                pairs[fold(old)] = MISSING if is_missing else known[level_index(known, new, name, "The matching")]
        matched = [pairs.get(fold(level), level) for level in values.categories.tolist()]
        levels = pd.Index(dict.fromkeys([*known, *filter(None, matched)]), dtype="str")
        return pd.Categorical.from_codes(np.append(levels.get_indexer(matched), -1)[values.codes], levels)

    def with_answers(self, typed: Matching) -> Self:
        """`typed` may call a column by the file's name for it. One that neither has is a slip."""
        expected = self.needs.expected
        named = self.using(self.matching.plus(typed.changed(prepare=())))
        ours = {header: name for name in expected if (header := named.header_of(name)) and header not in expected}
        parts = {name for step in typed.prepare for name in inputs(step)}
        for name in (*typed.columns, *(step.name for step in typed.prepare)):
            if name not in {*expected, *parts} and (name not in named.headers or typed.column(name).header):
                raise InputError(f'The model has no predictor "{name}". It reads {quoted(list(expected), 40)}.')
        steps = [step.changed(name=ours.get(step.name, step.name)) for step in typed.prepare]
        matching = self.matching.plus(typed.changed(columns={}, prepare=steps))
        for name, match in typed.columns.items():
            matching = matching.plus(Matching(columns={ours.get(name, name): match}))
        return self.using(matching)


def _measured(step: Step) -> tuple[str, ...]:
    is_ordering = step.rules and all(each.operator in ("<", "<=") for each in step.conditions)
    return inputs(step) if step.cuts or step.factor or is_ordering else ()


def _means_missing(level: str) -> bool:
    return level.casefold() in (MISSING, "missing")


def _stacked(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    if len(frames) == 1:
        return frames[0]
    levelled = list(frames[0].select_dtypes("category"))
    stacked = pd.concat([frame.drop(columns=levelled) for frame in frames])
    for name in levelled:
        stacked[name] = union_categoricals([frame[name] for frame in frames])
    return stacked[frames[0].columns]
