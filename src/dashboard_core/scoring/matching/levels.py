"""Levels and codes that the study did not have."""

from collections.abc import Iterator, Sequence

import pandas as pd

from dashboard_core.checks.finding import Finding
from dashboard_core.data.cohort import as_levels, number_text
from dashboard_core.data.people import MOST_LEVELS_NAMED
from dashboard_core.data.reading.entries import fold
from dashboard_core.phrases import counted, listed, quoted
from dashboard_core.scoring.matching.answers import Answer, Question, accepting, mapping, option
from dashboard_core.scoring.matching.bands import cuts_named_by
from dashboard_core.scoring.matching.likeness import MISSING, likely_levels, pairings
from dashboard_core.scoring.matching.survey import FEW_ROWS, FEWEST_COMPARED, Survey
from dashboard_core.spec import Matching, Step
from dashboard_core.study.disclosure import FEWEST_PEOPLE_SHOWN, WITHHELD_LEVEL

MOST_BUTTONS = 6
# A level that this many rows should have, and none has, has probably been renamed.
FEWEST_MISSED = 5
# New values of a count or a scale are ordinary numbers, until they are this common.
NEW_CODES_SHARE = 0.1
LOPSIDED = 0.2


def level_findings(survey: Survey, name: str) -> Iterator[Finding]:
    """For a category, or a number that was a few codes. Words in place of numbers count as levels too."""
    summary, match = survey.summary(name), survey.file.matching.column(name)
    if not survey.may_need_matching(name):
        return
    values = survey.levels_of(name)
    counts = values.value_counts().loc[lambda each: each > 0]
    # A level that was matched to itself has been called right.
    right = {*summary.levels, *(new for old, new in match.levels.items() if fold(old) == fold(new))}
    unmatched = counts[~counts.index.isin(right)]
    if name in survey.use.outcomes and summary.levels:
        unmatched = counts[~counts.index.isin(summary.levels)]
    elif match.accepted:
        return
    if unmatched.empty:
        yield from _recoded(survey, name, counts)
        return
    known = _shown(summary.levels)
    likely = likely_levels(list(unmatched.index), counts.index, known)
    seen = f'"{name}" has {_named(unmatched)} in {survey.rows_in_words(int(unmatched.sum()))}'
    if not _matters(survey, name, values, counts, unmatched, [level for level, to in likely.items() if to != MISSING]):
        yield Finding("levels", name, "note", f"{seen}, which the study did not have. It changes little or nothing.")
    elif summary.is_category and _is_measured(counts, known):
        yield _measured(name, known)
    else:
        yield _question(survey, name, seen, counts, list(unmatched.index), likely)


def _matters(
    survey: Survey, name: str, values: pd.Series, counts: pd.Series, unmatched: pd.Series, alike: list[str]
) -> bool:
    summary, use, rows = survey.summary(name), survey.use, int(unmatched.sum())
    if name in use.deciding:
        return True
    shares = pd.Series(summary.shares, summary.levels, dtype=float)
    missed = shares[[level for level in _shown(summary.levels) if level not in counts.index]] * counts.sum()
    # Among many levels, some will vanish or look alike by chance.
    withheld = shares.drop(_shown(summary.levels))
    is_long = len(shares) > MOST_LEVELS_NAMED or not withheld.empty
    has_vanished = missed.between(FEWEST_MISSED * (3 if is_long else 1), 4 * rows).any()
    is_renamed = has_vanished or (unmatched[alike] > FEW_ROWS * is_long).any() or 1 < rows == counts.sum()
    # A long list of codes always has new ones, about as often as it had rare ones.
    rare = shares[(shares <= FEWEST_PEOPLE_SHOWN * shares[shares > 0].min()) & (shares < 0.01)].sum() if is_long else 0
    is_few = survey.is_few(rows) or rows <= 2 * (rare + withheld.sum()) * len(values)
    is_code = not summary.is_category and pd.to_numeric(unmatched.index, errors="coerce").notna().any()
    if is_code and not summary.is_binary:
        is_few = is_few or rows < NEW_CODES_SHARE * len(values)
        if is_few and not is_renamed:
            return False
    # A third code in a column of two goes into the model as a number, where a new level is only filled in.
    is_misread = is_code and not (use.notes_each_line and rows < len(values) / 2)
    flags = values.isin(unmatched.index).to_numpy()
    if is_renamed or is_misread or not is_few:
        return survey.could_move_a_risk(name, flags)
    return withheld.empty and survey.could_change_the_list(name, flags)


def _question(
    survey: Survey, name: str, seen: str, counts: pd.Series, unmatched: list[str], likely: dict[str, str]
) -> Question:
    summary = survey.summary(name)
    known = _shown(summary.levels)
    lacking = [level for level in known if level not in counts.index]
    are_codes = _are_numbers(counts.index) and not likely and not survey.file.matching.column(name).levels
    answers = []
    if likely:
        answers.append(mapping(name, likely, is_suggested=True))
    elif are_codes and lacking and len(known) <= MOST_LEVELS_NAMED:
        answers += [mapping(name, pairs) for pairs in pairings(counts.index, known)]
    elif len(unmatched) == len(lacking) == 2:
        answers += [mapping(name, pairs) for pairs in pairings(unmatched, lacking)]
    if len(unmatched) == 1 and not answers:
        offered = known if len(known) <= MOST_BUTTONS else lacking if len(lacking) <= MOST_BUTTONS else []
        answers += [mapping(name, {unmatched[0]: level}) for level in offered]
    is_short, is_outcome = len(unmatched) <= MOST_LEVELS_NAMED, name in survey.use.outcomes
    if is_short and likely != (blank := dict.fromkeys(unmatched, MISSING)):
        answers.append(mapping(name, blank, "Treat as missing"))
    new = "It is really new" if len(unmatched) == 1 else "They are really new"
    if not is_outcome and is_short and (summary.is_category or _are_numbers(unmatched)):
        answers.append(mapping(name, {level: level for level in unmatched}, new))
    elif not (is_outcome or is_short):
        answers.append(
            accepting(name, new if summary.is_category else "Use the numbers, and treat the rest as missing")
        )
    if not summary.levels:
        message = f"{seen}, where the study had numbers."
    elif are_codes and lacking and len(counts) <= MOST_BUTTONS and len(known) <= MOST_BUTTONS:
        message = f"{_side_by_side(survey, name, counts)} Only the file's codebook can say which is which."
    else:
        message = f"{seen}, which the study did not have. It had {_had(known)}."
    return Question("levels", name, "question", message, tuple(answers), f"{option('--map', name)} FROM TO")


def _recoded(survey: Survey, name: str, counts: pd.Series) -> Iterator[Question]:
    """Every code is one that the study had, and yet may not mean the same."""
    summary, pairs = survey.summary(name), survey.file.matching.column(name).levels
    known = list(summary.levels)
    if not _are_numbers(known) or len(known) > MOST_LEVELS_NAMED or name not in survey.matched.found:
        return
    expected = pd.Series(summary.shares, known, dtype=float) * counts.sum()
    lacking = [level for level in known if level not in counts.index and expected[level] >= 1]
    if lacking and (joined := {new for old, new in pairs.items() if new in known and new not in pairs}):
        for level in joined & set(survey.file.as_written(name).unique()):
            message = (
                f'In "{name}", another code was matched to "{level}", which the file has too, and no one is left with '
                f'{quoted(lacking)}. What does the file\'s own "{level}" stand for?'
            )
            yield Question("levels", name, "question", message, tuple(mapping(name, {level: to}) for to in known))
    elif len(known) == 2 and not pairs and counts.sum() >= FEWEST_COMPARED:
        rarer = expected.idxmin()
        if expected[rarer] <= LOPSIDED * counts.sum() and counts.get(rarer, 0) >= (1 - LOPSIDED) * counts.sum():
            same, swapped = pairings(known, known)
            answers = (mapping(name, swapped), mapping(name, same, "They are right as they are"))
            message = f"{_side_by_side(survey, name, counts)} Are the codes the other way round?"
            yield Question("levels", name, "question", message, answers)


def _measured(name: str, known: Sequence[str]) -> Question:
    cuts = cuts_named_by(known)
    texts = [number_text(cut) for cut in cuts]
    change = Matching(prepare=(Step(name=name, cuts=cuts),) if cuts else ())
    banded = Answer(option("--bands", name, ",".join(texts)), f"Cut it at {listed(texts)}", None, change, True)
    message = f'"{name}" is a measurement in this file, where the study had {_had(known)}.'
    answers = (*([banded] if cuts else []), accepting(name, "Treat as missing"))
    return Question("bands", name, "question", message, answers, f"{option('--derive', name)} FORMULA")


def _is_measured(counts: pd.Series, known: Sequence[str]) -> bool:
    is_many = len(counts) > (len(known) if cuts_named_by(known) else max(len(known), MOST_LEVELS_NAMED))
    return is_many and not _are_numbers(known) and pd.to_numeric(counts.index, errors="coerce").notna().mean() > 0.8


def _side_by_side(survey: Survey, name: str, counts: pd.Series) -> str:
    def spread(shares: pd.Series) -> str:
        return listed(f'"{level}" ({share:.0%})' for level, share in shares.items())

    summary, order = survey.summary(name), as_levels(pd.to_numeric(counts.index)).codes.argsort()
    before = pd.Series(summary.shares, summary.levels)
    return f'"{name}" is coded {spread(counts.iloc[order] / counts.sum())} here, and {spread(before)} in the study.'


def _named(unmatched: pd.Series) -> str:
    """A long list may be of people, so only what several share is quoted from it."""
    if len(unmatched) <= MOST_LEVELS_NAMED:
        return quoted(list(unmatched.index))
    common = list(unmatched.index[unmatched >= FEWEST_PEOPLE_SHOWN][:3])
    return counted(len(unmatched), "value") + (f", such as {quoted(common)}," if common else "")


def _had(known: Sequence[str]) -> str:
    return quoted(known) if len(known) <= MOST_LEVELS_NAMED else counted(len(known), "other level")


def _shown(levels: Sequence[str]) -> list[str]:
    return [level for level in levels if not level.startswith(WITHHELD_LEVEL)]


def _are_numbers(levels: Sequence[str]) -> bool:
    return len(levels) > 0 and bool(pd.to_numeric(pd.Index(levels), errors="coerce").notna().all())
