"""The range and ticks of a number axis, chosen here so that the room they take is known before anything is drawn."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.charts.lettering import typeset
from dashboard_core.charts.theme import Spec

SPARE = 0.05
MOST_TICKS = 7
# Between two labels, in ems.
LEAST_GAP = {"x": 1.0, "y": 1.2}


def with_ticks(axis: Spec, traces: Sequence[Spec], letter: str, pixels: float, size: float) -> Spec:
    """`axis` with its range, and with the closest round ticks whose labels stand apart in `pixels`."""
    if not axis.get("visible", True):
        return {**axis, "ticktext": []}
    is_log = axis.get("type") == "log"
    low, high = axis.get("range") or _extent(traces, letter, is_log, axis.get("rangemode") == "tozero")
    for ticks, labels in _ratios(low, high) if is_log else round_numbers(low, high, axis):
        places = (np.log10(ticks) if is_log else ticks) * pixels / (high - low)
        sizes = np.array([typeset(label, size).width if letter == "x" else size for label in labels])
        if np.all(np.diff(places) >= (sizes[1:] + sizes[:-1]) / 2 + LEAST_GAP[letter] * size):
            break
    return {**axis, "range": [low, high], "tickmode": "array", "tickvals": ticks.tolist(), "ticktext": labels}


def _extent(traces: Sequence[Spec], letter: str, is_log: bool, from_zero: bool) -> tuple[float, float]:
    parts: list[Any] = [[0.0]] * from_zero
    for trace in traces:
        values = np.asarray(trace.get(letter, []), float)
        parts += [values, [0.0] * (trace["type"] == "bar")]
        parts += [trace.get(fence, []) for fence in ("lowerfence", "upperfence") if letter == "x"]
        if whiskers := trace.get(f"error_{letter}"):
            parts += [values + np.asarray(whiskers["array"], float), values - np.asarray(whiskers["arrayminus"], float)]
    known = np.concatenate([[], *parts])
    known = np.log10(known[known > 0]) if is_log else known
    known = known[np.isfinite(known)]
    low, high = (known.min(), known.max()) if known.size else (0.0, 1.0)
    spare = SPARE * (high - low if high - low > 1e-9 else abs(high) or 1)
    return low - spare, high + spare


def round_numbers(low: float, high: float, axis: Spec) -> Iterator[tuple[Floats, list[str]]]:
    is_percent = "%" in axis.get("tickformat", "")
    first = math.floor(math.log10((high - low) / MOST_TICKS))
    for power in range(max(first, 0) if axis.get("dtick") == 1 else first, max(first, 0) + 3):
        for step in (10.0**power * times for times in (1, 2, 5)):
            ticks = np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1) * step
            if ticks.size <= MOST_TICKS:
                style = f"z,.{max(-power - 2, 0)}%" if is_percent else f"z,.{max(-power, 0)}f"
                yield ticks, [format(tick, style).replace("-", "−") for tick in ticks]


def _ratios(low: float, high: float) -> Iterator[tuple[Floats, list[str]]]:
    """1, 2 and 5 in each decade, then ever fewer decades. A narrow range is all but linear."""
    if high - low < 0.7:
        yield from round_numbers(10**low, 10**high, {})
    decades = np.arange(math.floor(low), math.ceil(high) + 1)
    thinned = (10.0 ** decades[decades % every == 0] for every in range(1, decades.size + 1))
    for ticks in (np.outer(10.0**decades, [1, 2, 5]).ravel(), *thinned):
        inside = ticks[(np.log10(ticks) >= low) & (np.log10(ticks) <= high)]
        yield inside, [f"{tick:g}".replace("e+0", "e").replace("e-0", "e-").replace("-", "−") for tick in inside]
