"""The record of one try at a model's settings."""

from dataclasses import dataclass

from dashboard_core.spec import Setting

Settings = dict[str, Setting]


@dataclass(frozen=True)
class Trial:
    """`score` is the tuner's metric on the tuning folds; `loss` is the same, turned so that lower is better.

    `left_out` lists the predictors that a genetic search switched off. `survived` is the last generation whose
    population held the trial, so generation g consists of the trials with `generation <= g <= survived`.
    """

    settings: Settings
    score: float
    loss: float
    seconds: float
    generation: int = 0
    survived: int = 0
    left_out: tuple[str, ...] = ()
