"""What came of the invitations sent so far."""

from collections.abc import Sequence
from typing import NamedTuple

from dashboard_core.errors import InputError

# The forecast does not take the sample out of the records, so it must stay a small part of them.
LARGEST_SAMPLE = 0.1


class Wave(NamedTuple):
    """The next so many people down the list."""

    invited: int
    tested: int
    cases: int


class Sample(NamedTuple):
    """People drawn at random from below a threshold. Until some are tested, it only keeps them out of later waves."""

    threshold: float
    invited: int
    tested: int = 0
    cases: int = 0


def checked_waves(waves: Sequence[Sequence[float]]) -> tuple[Wave, ...]:
    return tuple(Wave(*_counts(f"Wave {number}", each)) for number, each in enumerate(waves, 1))


def checked_sample(sample: Sequence[float] | None) -> Sample | None:
    if sample is None:
        return None
    if len(sample) not in (2, 4) or not 0 < sample[0] <= 1:
        raise InputError(
            "The sample needs the threshold that it lies below and its size, such as 0.05,200. Once they are known, "
            "add the numbers tested and found."
        )
    return Sample(sample[0], *_counts("The sample", [*sample[1:], 0, 0][:3]))


def _counts(name: str, counts: Sequence[float]) -> list[int]:
    if len(counts) != 3 or not all(each is not None and each >= 0 and each % 1 == 0 for each in counts):
        raise InputError(f"{name} needs three whole numbers, none below 0: those invited, those tested and the cases.")
    invited, tested, cases = map(int, counts)
    if not invited:
        raise InputError(f"{name} has no one invited.")
    if tested > invited:
        raise InputError(f"{name} has {tested:,} tested, but only {invited:,} were invited.")
    if cases > tested:
        raise InputError(f"{name} has {cases:,} cases found, but only {tested:,} were tested.")
    return [invited, tested, cases]
