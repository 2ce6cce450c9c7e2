"""Finding the original cohort's people in a second file, with or without an identifier."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints
from dashboard_core.data.cohort import Cohort

NO_ONE = -1
FEWEST_CHANGES = 30
# Dependence between columns makes likenesses commoner than their separate shares suggest.
ALLOWANCE = 2
UNLIKELY = 1e-3


def original_rows(
    original: Cohort, second: Cohort, predictors: Collection[str], altered: Collection[str], person: str | None
) -> Ints:
    """For each row of the second file, the original's row of the same person, or -1.

    An export may renumber people or update other columns, and a few predictors may not tell people apart. So three
    sets of columns are tried. `altered` columns were converted, and may differ by rounding.
    """
    if original.fingerprint == second.fingerprint:
        return np.arange(len(second))
    kinds = {each.name: each.kind for each in second.columns if each.name not in altered}
    shared = [each.name for each in original.columns if kinds.get(each.name) == each.kind]
    traits = [name for name in shared if kinds[name] != "identifier" and name != person]
    both = pd.concat([original.frame[shared], second.frame[shared]], ignore_index=True)
    tried = dict.fromkeys(map(tuple, ([name for name in shared if name in predictors], traits, shared)))
    found = [_by_content(both[list(names)], len(original)) for names in tried if names]
    _, rows = max(found, key=lambda each: each[0], default=(0, np.full(len(second), NO_ONE)))
    if person and person in original.frame:
        numbered = _by_identifier(original.frame[person], second.frame[person], both, traits)
        rows = np.where(rows == NO_ONE, numbered, rows)
    return rows


def _by_content(both: pd.DataFrame, size: int) -> tuple[float, Ints]:
    """How many more of the original's one-off rows recur than chance allows, and the rows that they stand for."""
    pattern, chance = _patterns(both)
    old, new = pattern[:size], pattern[size:]
    before, after = (np.bincount(each, minlength=pattern.max() + 1) for each in (old, new))
    if (start := _start_of(old, new)) is not None:
        rows = np.arange(new.size) - start
        return np.inf, np.where((rows >= 0) & (rows < size), rows, NO_ONE)
    alone = before[old] == 1
    recurring, one_offs = int(np.count_nonzero(after[old[alone]])), max(int(alone.sum()), 1)
    # Good and Turing: a stranger repeats a one-off row about as often as the original's own rows come in pairs.
    expected = new.size * max(chance[:size][alone].sum(), 2 * np.count_nonzero(before == 2) / size)
    if not _beyond_chance(recurring, one_offs, expected / one_offs):
        return 0, np.full(new.size, NO_ONE)
    share = recurring / one_offs
    # Strangers share the common patterns, so only the overlapping share of each is taken, row for row.
    turn = pd.Series(new).groupby(new).cumcount().to_numpy()
    is_taken = turn < np.ceil(share * before[new])
    place = np.cumsum(before)[new] - before[new] + turn
    rows = np.where(is_taken, np.argsort(old, kind="stable")[np.where(is_taken, place, 0)], NO_ONE)
    return recurring - min(expected, recurring - 1), rows


def _start_of(old: Ints, new: Ints) -> int | None:
    """Where the whole original lies in the second file, in its order. That tells even if no single row does."""
    if np.count_nonzero(np.diff(old)) < FEWEST_CHANGES:
        return None
    start = new.tobytes().find(old.tobytes())
    return start // new.itemsize if start % new.itemsize == 0 else None


def _by_identifier(old: pd.Series, new: pd.Series, both: pd.DataFrame, traits: Sequence[str]) -> Ints:
    """Two sites may both count from 1, so a shared number is one person only if some trait goes with it."""
    firsts = old.dropna().astype("str").drop_duplicates()
    rows = new.astype("str").map(pd.Series(firsts.index, firsts.to_numpy())).fillna(NO_ONE).to_numpy(int)
    theirs = np.flatnonzero((rows != NO_ONE) & ~new.duplicated().to_numpy())
    for name in traits if theirs.size > 1 else ():
        codes = pd.factorize(both[name], use_na_sentinel=False)[0]
        ours, again = codes[rows[theirs]], codes[len(old) + theirs]
        agreement, by_chance = np.mean(ours == again), np.mean(np.roll(ours, 1) == again)
        if by_chance <= 0.8 and agreement >= 0.95 and max(by_chance, 0.1) ** theirs.size < 1e-4:
            return rows
    return np.full(len(new), NO_ONE)


def _patterns(frame: pd.DataFrame) -> tuple[Ints, Floats]:
    """A number that equal rows share, and each row's chance if its columns were drawn independently."""
    chance, codes = np.ones(len(frame)), {}
    for place, (_, values) in enumerate(frame.items()):
        codes[place] = pd.factorize(values, use_na_sentinel=False)[0]
        chance *= np.bincount(codes[place])[codes[place]] / len(frame)
    return pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(codes), index=False))[0], chance


def _beyond_chance(seen: int, rows: int, twins_each: float) -> bool:
    """Whether so many of the rows have a twin that chance, which gives each `twins_each` on average, cannot be why."""
    from scipy.special import bdtrc

    return bool(bdtrc(seen - 1, rows, -np.expm1(-ALLOWANCE * twins_each)) < UNLIKELY)
