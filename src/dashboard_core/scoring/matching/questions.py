"""Everything that must be settled before a second file is used."""

from collections.abc import Iterator, Sequence

from dashboard_core.checks.finding import Finding
from dashboard_core.data.prepare import sources
from dashboard_core.phrases import quoted
from dashboard_core.scoring.matching.answers import Answer, Question, accepting, option, questions_among
from dashboard_core.scoring.matching.file import Matched, SecondFile
from dashboard_core.scoring.matching.levels import level_findings
from dashboard_core.scoring.matching.likeness import likely_headers
from dashboard_core.scoring.matching.numbers import number_questions
from dashboard_core.scoring.matching.survey import Survey, Use
from dashboard_core.spec import Matching

MOST_HEADERS_OFFERED = 3


def column_questions(file: SecondFile) -> list[Question]:
    """Columns that the file lacks. Nothing else can be looked at until they are found."""
    questions, unlike = [], []
    essential = sources(file.steps, file.needs.names)
    likely = {name: likely_headers(name, file.spare)[:MOST_HEADERS_OFFERED] for name in file.absent}
    for parts in (sources(file.steps, [name]) for name in file.cannot_be_made):
        # With most of the parts nowhere in sight, a header like one of them is more likely the whole.
        if sum(likely.get(part) == [] for part in parts) > len(parts) / 2:
            likely |= {part: [] for part in parts if part in likely}
    for name in file.absent:
        answers = [
            Answer(option("--match", name, header), f'It is "{header}"', change=Matching.of_column(name, header=header))
            for header in likely[name]
        ]
        message = f'No column was found for "{name}".'
        if given := file.matching.column(name).header:
            message = f'"{name}" is matched to "{given}", which is not in the file.'
        if name in file.columns and name not in essential:
            message += " The study used it to leave rows out."
            answers.append(accepting(name, "Do without that step"))
        if answers or given:
            otherwise = f"{option('--match', name)} COLUMN"
            questions.append(Question("columns", name, "question", message, tuple(answers), otherwise))
        else:
            unlike.append(name)
    if unlike:
        message = f"No column was found for {quoted(unlike)}."
        otherwise = " ".join(f"{option('--match', name)} COLUMN" for name in unlike[:MOST_HEADERS_OFFERED])
        otherwise += " and so on" * (len(unlike) > MOST_HEADERS_OFFERED)
        if ready := file.cannot_be_made:
            message += f" If the file has {quoted(ready)} ready made, match {'those' if ready[1:] else 'that'} instead."
            otherwise += ", or " + " ".join(
                f"{option('--match', name)} COLUMN" for name in ready[-MOST_HEADERS_OFFERED:]
            )
        questions.append(Question("columns", unlike[0], "question", message, (), otherwise))
    return questions


def value_findings(file: SecondFile, matched: Matched, use: Use) -> list[Finding]:
    survey = Survey(file, matched, use)
    return [finding for name in file.columns for finding in _of_column(survey, name)]


def _of_column(survey: Survey, name: str) -> Iterator[Finding]:
    if survey.file.needs.expected[name].kind not in ("number", "category"):
        yield from _unreadable(survey, name)
        return
    found = list(level_findings(survey, name))
    summary = survey.summary(name)
    is_measured = survey.file.kinds.get(name) == "number" if summary.is_category else len(summary.levels) != 2
    asked = list(number_questions(survey, name)) if is_measured and not questions_among(found) else []
    yield from asked or found


def _unreadable(survey: Survey, name: str) -> Iterator[Question]:
    rows = int((survey.matched.unreadable[name].to_numpy() & ~survey.matched.ragged).sum())
    if not (survey.is_few(rows) or survey.file.matching.column(name).accepted):
        message = f'"{name}" could not be read as a date in {survey.rows_in_words(rows)}.'
        otherwise = f"{option('--match', name)} COLUMN"
        yield Question("dates", name, "question", message, (accepting(name, "Treat as missing"),), otherwise)


def offer(file: SecondFile, use: Use, saved: Sequence[Matching] = ()) -> Question | None:
    """The latest matching for a file with these columns, if it suits this one and would make a difference.

    It is never taken unasked, since the same columns may come from another site, or after a change of units.
    """
    for matching in reversed([*file.needs.saved, *saved]):
        if not matching.fits(file.headers):
            continue
        other = file.using(for_the_next_file(matching).plus(file.matching))
        if other.absent or not (file.absent or _is_better(file, other, use)):
            continue
        answers = (
            Answer("--matching saved", "Use the saved matching", change=other.matching),
            Answer("--matching none", "Match this file afresh", change=file.matching),
        )
        message = f'This file has the columns of "{matching.name or "an earlier one"}", for which a matching was saved.'
        return Question("saved", "", "question", message, answers)
    return None


def for_the_next_file(matching: Matching) -> Matching:
    """Without the answers that were about one file's rows."""
    return matching.changed(reading=matching.reading.for_another_file(), keep_overlap=False)


def _is_better(file: SecondFile, other: SecondFile, use: Use) -> bool:
    plain, matched = file.sample(), other.sample()
    without, left = (len(questions_among(value_findings(*each, use))) for each in ((file, plain), (other, matched)))
    is_the_same = plain.frame.equals(matched.frame) and other.matching.repeats is None
    return left < without or (left == without and not is_the_same)
