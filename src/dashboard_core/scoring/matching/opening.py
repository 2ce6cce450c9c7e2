"""A second file with the matching that the caller names."""

import tomllib
from pathlib import Path

import tomli_w

from dashboard_core.data.read import Source
from dashboard_core.errors import InputError
from dashboard_core.files import write_file
from dashboard_core.scoring.matching.answers import UnmatchedError
from dashboard_core.scoring.matching.file import Needs, SecondFile
from dashboard_core.scoring.matching.questions import for_the_next_file, offer
from dashboard_core.scoring.matching.survey import Use
from dashboard_core.spec import MAX_SPEC_BYTES, Matching

# A matching, its file, "saved" for the study's own, or "none". With nothing, one that the study has saved is offered.
Chosen = Matching | str | Path | None
NO_ANSWERS = Matching()


def open_second(
    source: Source, needs: Needs, use: Use, matching: Chosen = None, answers: Matching = NO_ANSWERS, name: str = ""
) -> SecondFile:
    """`answers` are added to the matching."""
    file = SecondFile(source, needs, Matching(reading=answers.reading), name)
    if isinstance(matching, Matching):
        file = file.using(matching)
    elif matching == "saved":
        if not (fitting := [each for each in needs.saved if each.fits(file.headers)]):
            raise InputError("The study has no saved matching for a file with these columns. Match this one afresh.")
        file = file.using(for_the_next_file(fitting[-1]))
    elif matching and matching != "none":
        file = file.using(for_the_next_file(open_matching(matching)))
    elif matching is None and not (answers.columns or answers.prepare) and (question := offer(file, use)):
        raise UnmatchedError([question])
    return file.with_answers(answers)


def matching_bytes(matching: Matching) -> bytes:
    return tomli_w.dumps(matching.model_dump(mode="json", exclude_defaults=True, exclude_none=True)).encode()


def save_matching(matching: Matching, path: str | Path) -> None:
    write_file(path, matching_bytes(matching), private=False)


def open_matching(source: str | Path | bytes) -> Matching:
    if not isinstance(source, bytes):
        try:
            with Path(source).open("rb") as file:
                source = file.read(MAX_SPEC_BYTES + 1)
        except OSError as error:
            raise InputError(f'"{source!s}" could not be opened: {error.strerror}.') from error
    if len(source) > MAX_SPEC_BYTES:
        raise InputError(f"The matching is larger than the limit of {MAX_SPEC_BYTES:,} bytes.")
    try:
        return Matching.checked(**tomllib.loads(source.decode("utf-8-sig")))
    except (ValueError, RecursionError) as error:
        reason = str(error).replace("The study design", "It").rstrip(".")
        raise InputError(f"This is not a saved matching. {reason}.") from None
