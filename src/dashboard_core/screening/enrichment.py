"""A trial that wants people likely to have an event. No test finds them, so everyone who comes is enrolled."""

import numpy as np
import pandas as pd

from dashboard_core.errors import InputError
from dashboard_core.stats.screening import Recruitment, round_up
from dashboard_core.stats.trial_size import Endpoint, size_for_events
from dashboard_core.tables.rows import Row, with_limits

FATES = (
    "Enrolled, has the event",
    "Enrolled, no event",
    "Invited, did not come",
    "Not invited, has the event",
    "Not invited, no event",
    "Not eligible",
)
ASSUMED = (
    "These figures take everyone enrolled to be followed to the horizon, at the risk of the held-out people. Drop-out, "
    "or a treatment that works, gives fewer events."
)


def labels_of(counts_events: bool) -> dict[str, str]:
    """Those of a plan's main figures."""
    return {
        "ppv": "Have the event by the horizon" if counts_events else "True cases among the flagged",
        "invitations": "Invitations",
        "tests": "Participants" if counts_events else "Tests",
        "cost": "Cost",
        "saving": "Saving against random",
    }


def designs(flagged: pd.Series, everyone: pd.Series, trial: Recruitment, endpoint: Endpoint) -> pd.DataFrame:
    """A trial of flagged people beside one of anyone eligible, from the plan for each."""
    if endpoint.hazard_ratio is None:
        raise InputError("A trial of time to an event is sized by a hazard ratio, such as 0.75 (--hazard-ratio).")
    rows: list[Row] = []
    for design, plan in {"Flagged people": flagged, "Anyone eligible": everyone}.items():
        participants = size_for_events(endpoint, plan[["ppv", "ppv_upper", "ppv_lower"]].to_numpy(float))
        invitations = round_up(participants / trial.uptake)
        cost = invitations * trial.invite_cost + participants * (trial.test_cost + trial.participant_cost)
        rows.append(
            {"design": design, "risk": plan["ppv"], "events": np.ceil(endpoint.events)}
            | with_limits("participants", participants)
            | with_limits("invitations", invitations)
            | with_limits("cost", cost)
            | {"enough_records": bool(invitations[0] <= plan["flagged_records"])}
        )
    return pd.DataFrame(rows)
