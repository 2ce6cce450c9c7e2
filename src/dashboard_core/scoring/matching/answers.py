"""The answers to a question about a second file. Each is a change to its matching, and has options at the prompt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dashboard_core.checks.finding import Choice, Finding
from dashboard_core.errors import InputError
from dashboard_core.phrases import as_typed, quoted
from dashboard_core.spec import Matching

MOST_QUESTIONS_LISTED = 20
MOST_PAIRS_LISTED = 6


@dataclass(frozen=True)
class Answer(Choice):
    """`key` holds the options. An answer `is_suggested` if the names leave little doubt that it is the right one."""

    change: Matching = Matching()  # noqa: RUF009 (immutable)
    is_suggested: bool = False
    speaks_for_itself: bool = False


@dataclass(frozen=True)
class Question(Finding):
    """`otherwise` says how to give an answer that is not among the choices, at the prompt."""

    choices: tuple[Answer, ...] = ()
    otherwise: str = ""


class UnmatchedError(InputError):
    def __init__(self, questions: Sequence[Question]) -> None:
        self.questions = tuple(questions)
        lines = [f"{each.message} {_how_to_answer(each)}".strip() for each in questions[:MOST_QUESTIONS_LISTED]]
        if more := len(questions) - len(lines):
            lines.append(f"There are {more:,} more questions.")
        if len(suggested := suggestions(questions)) > 1:
            lines.append(f"All the suggestions together: {' '.join(each.key for each in suggested)}")
        super().__init__("\n".join(lines))


def settled(findings: Sequence[Finding]) -> list[str]:
    """The notes, once no question is open."""
    if questions := questions_among(findings):
        raise UnmatchedError(questions)
    return [each.message for each in findings]


def questions_among(findings: Sequence[Finding]) -> list[Question]:
    return [each for each in findings if isinstance(each, Question)]


def suggestions(questions: Sequence[Question]) -> list[Answer]:
    return [answer for each in questions for answer in each.choices if answer.is_suggested]


def option(*words: str) -> str:
    return as_typed(*words)


def mapping(name: str, pairs: Mapping[str, str], label: str = "", is_suggested: bool = False) -> Answer:
    key = " ".join(option("--map", name, old, new or "missing") for old, new in pairs.items())
    change = Matching.of_column(name, levels=pairs)
    return Answer(key, label or pairs_in_words(pairs), None, change, is_suggested, speaks_for_itself=not label)


def pairs_in_words(pairs: Mapping[str, str]) -> str:
    words = [f'"{old}" is {"missing" if new in ("", "missing") else quoted([new])}' for old, new in pairs.items()]
    more = len(words) - MOST_PAIRS_LISTED
    return ", ".join(words[:MOST_PAIRS_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def accepting(name: str, label: str) -> Answer:
    return Answer(option("--accept", name), label, change=Matching.of_column(name, accepted=True))


def _how_to_answer(question: Question) -> str:
    def worded(answer: Answer) -> str:
        remarks = [answer.label] * (not answer.speaks_for_itself) + ["suggested"] * answer.is_suggested
        return f"{answer.key} ({'; '.join(remarks)})" if remarks else answer.key

    ways = list(map(worded, question.choices))
    ways += [question.otherwise] if question.otherwise else []
    return f"Answer with {', or '.join(ways)}." if ways else ""
