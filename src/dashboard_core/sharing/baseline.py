"""The end of a Cox model's equation: from `log_hazard`, and any `log_competing`, to the risk."""

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.learners.model import Model
from dashboard_core.stats.incidence import steps_to


def risk_from_hazards(model: Model) -> list[str]:
    baseline, times = model.parameters["baseline"], steps_to(model.parameters["horizon"].item())
    lines = _with_competing(baseline, times) if baseline.shape[1] > 1 else _alone(baseline[:, 0], times)
    for each in model.adjustments:
        slope, shift = each.matrix[1, 1] - each.matrix[1, 0], each.shift[1] - each.shift[0]
        log_odds = f"{slope:.8g} * ln(risk / (1 - risk)) {'-' if shift < 0 else '+'} {abs(shift):.8g}"
        lines += ["", f"# {each.reason}, of the risk at the horizon only", f"risk = 1 / (1 + exp(-({log_odds})))"]
    return lines


def _alone(baseline: Floats, times: Floats) -> list[str]:
    survival = np.exp(-baseline)
    return [
        f"baseline_survival = {survival[-1]:.10g}",
        "risk = 1 - baseline_survival ^ exp(log_hazard)",
        "",
        "# For the risk by an earlier time, the baseline survival is:",
        *(f"#   {value:.10g} at {time:.6g}" for time, value in zip(times[1:-1], survival[1:-1], strict=True)),
    ]


def _with_competing(baseline: Floats, times: Floats) -> list[str]:
    """Each step adds the chance of being free of both events, times that of either, times the event's share."""
    lines = [
        "# Time goes in steps. a and b are the baseline hazards of the event and the competing event before a step,",
        "# and c and d those during it. Stop the sum at an earlier step for the risk by that time.",
        "both(a, b) = a * exp(log_hazard) + b * exp(log_competing)",
        "step(a, b, c, d) = exp(-both(a, b)) * (1 - exp(-both(c, d))) * c * exp(log_hazard) / both(c, d)",
        "risk = 0",
    ]
    for time, before, during in zip(times[1:], baseline[:-1], np.diff(baseline, axis=0), strict=True):
        lines.append(f"    + step({', '.join(f'{each:.8g}' for each in (*before, *during))})  # by {time:.6g}")
    return lines
