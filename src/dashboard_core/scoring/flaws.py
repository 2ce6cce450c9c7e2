"""What is amiss in the predictors of people who are being scored."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags, Floats
from dashboard_core.data.prepare import sources
from dashboard_core.data.reading.table import NAMES_LISTED
from dashboard_core.phrases import quoted
from dashboard_core.recipes.inputs import Input
from dashboard_core.spec import Step

UNREADABLE, UNSEEN, FAR, MISSING = "unreadable", "unseen_level", "out_of_range", "missing"
RAGGED = "The line does not have one cell for each column."
NOTHING_KNOWN = "No predictor is known, so the risk is that of a typical person."
NOT_SCORED = "The line does not have one cell for each column, so it was not scored."
NOTES = {
    UNREADABLE: '"{}" could not be read, and was filled in.',
    UNSEEN: '"{}" has a level that the model has not seen, and was filled in.',
    FAR: '"{}" is far outside the range in training.',
    MISSING: '"{}" is missing, and was filled in.',
}
# With more than this share of a predictor's values in doubt, the fault is the column's and not the odd row's.
SUSPECT_SHARE = 0.2


def far_outside(predictor: Input, values: Floats) -> Flags:
    """Beyond the training range by half the interquartile range; for a two-valued number, any third value."""
    if predictor.is_category or predictor.missing_share == 1:
        return np.zeros(values.size, bool)
    if predictor.is_binary:
        return (values != predictor.low) & (values != predictor.high) & ~np.isnan(values)
    margin = ((predictor.quartiles[1] - predictor.quartiles[0]) or predictor.sd) / 2
    return (values < predictor.low - margin) | (values > predictor.high + margin)


def flaws_of(predictor: Input, values: pd.Series, unreadable: Flags) -> dict[str, Flags]:
    """Each cell has at most one flaw."""
    read, empty = predictor.read(values), values.isna().to_numpy()
    refused = np.isnan(read) & ~empty
    return {
        UNREADABLE: unreadable if predictor.is_category else unreadable | refused,
        UNSEEN: refused & predictor.is_category,
        FAR: far_outside(predictor, read),
        MISSING: empty & ~unreadable,
    }


def unreadable_after(steps: Sequence[Step], unreadable: pd.DataFrame, people: pd.DataFrame) -> dict[str, Flags]:
    """For each prepared column, the gaps that are due to a cell that could not be read."""
    if not steps:
        return {name: unreadable[name].to_numpy() for name in people}
    return {
        name: (unreadable[list(sources(steps, [name]))].any(axis=1) & values.isna()).to_numpy()
        for name, values in people.items()
    }


def column_warning(predictors: Sequence[Input], flaws: pd.DataFrame, rows: int) -> str:
    """What to say of whole columns that look wrong, if any do. `flaws` has each predictor's count of each flaw."""
    shares = flaws / rows
    gaps = shares[MISSING] - pd.Series({each.name: each.missing_share for each in predictors})
    doubtful = shares.drop(columns=MISSING).sum(axis=1) + gaps.clip(lower=0)
    if not (names := doubtful.index[doubtful > SUSPECT_SHARE].tolist()):
        return ""
    return (
        f"Many values of {quoted(names, NAMES_LISTED)} are missing or unlike those in training. "
        "Check the column, its units and its coding before you use these risks."
    )


def row_notes(
    predictors: Sequence[Input], flaws: Mapping[str, Mapping[str, Flags]], ragged: Flags
) -> tuple[pd.Categorical, Flags]:
    """A note for each row, and which rows have nothing that can be scored.

    A gap is noted only in a predictor that had none in training: elsewhere the validation has allowed for gaps.
    """
    gaps = [each[UNREADABLE] | each[UNSEEN] | each[MISSING] for each in flaws.values()]
    nothing_known = np.logical_and.reduce(gaps)
    unscored = ragged & nothing_known

    def remarks() -> Iterator[tuple[str, Flags]]:
        yield NOT_SCORED, unscored
        yield RAGGED, ragged & ~unscored
        yield NOTHING_KNOWN, nothing_known & ~unscored
        for predictor in predictors:
            for flaw, rows in flaws[predictor.name].items():
                if rows.any() and (flaw != MISSING or predictor.missing_share == 0):
                    yield NOTES[flaw].format(predictor.name), rows & ~(nothing_known if flaw == MISSING else unscored)

    return _joined(dict(remarks())), unscored


def _joined(remarks: Mapping[str, Flags]) -> pd.Categorical:
    """Rows share a few patterns of remarks, so each pattern is put into words once."""
    flags, texts = np.array(list(remarks.values())), np.array(list(remarks))
    noted = flags.any(axis=0)
    packed = np.ascontiguousarray(np.packbits(flags[:, noted], axis=0).T)
    _, firsts, pattern = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), True, True)
    codes = np.zeros(noted.size, np.int32)
    codes[noted] = pattern + 1
    notes = [" ".join(texts[flags[:, row]]) for row in np.flatnonzero(noted)[firsts]]
    return pd.Categorical.from_codes(codes, pd.Index(["", *notes], dtype="str"))
