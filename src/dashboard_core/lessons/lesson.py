"""A guided lesson: a question, a guess, the reveal, and one sentence to keep."""

from collections.abc import Callable
from dataclasses import dataclass

from dashboard_core.lessons.exhibit import Exhibit

CLASS_SEED = 1


@dataclass(frozen=True)
class Slider:
    """Few enough positions to work out ahead. Steps are exact in binary, so a browser and Python agree on them."""

    label: str
    low: float
    high: float
    step: float
    start: float

    @property
    def positions(self) -> list[float]:
        return [self.low + self.step * place for place in range(round((self.high - self.low) / self.step) + 1)]

    def read(self, text: object) -> float:
        """The position that a link names, or else the start."""
        return next((position for position in self.positions if f"{position:g}" == text), self.start)


@dataclass(frozen=True)
class Exercise:
    """For the worksheet: these metrics are copied down at the slider's start, and at one other position."""

    position: float
    metrics: tuple[str, ...]


@dataclass(frozen=True)
class Lesson:
    """`answer` is one of `guesses`; the title must not give it away. `stage(position, seed)` works out what to show.

    Only a lesson on chance needs its seed.
    """

    key: str
    title: str
    question: str
    guesses: tuple[str, ...]
    answer: str
    slider: Slider
    stage: Callable[[float, int], Exhibit]
    try_this: str
    keep: str
    exercise: Exercise

    def exhibits(self, seed: int = CLASS_SEED) -> dict[float, Exhibit]:
        return {position: self.stage(position, seed) for position in self.slider.positions}
