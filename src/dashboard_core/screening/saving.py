"""Keeping a plan with its study, and taking it up again."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from dashboard_core.errors import InputError
from dashboard_core.phrases import quoted
from dashboard_core.screening.answer import plan_in_words
from dashboard_core.screening.planner import Planner
from dashboard_core.screening.planning import ANOTHER_ORDER
from dashboard_core.study.plans import SavedPlan, added, as_choice, saved_plans
from dashboard_core.study.study import Study
from dashboard_core.wording.words import label_of

DECIDE_THE_ORDER = (
    "outcome",
    "predictor_set",
    "cohort",
    "class_name",
    "model",
    "voters",
    "at_least",
    "by",
    "least_shares",
)


def saved(planner: Planner, threshold: float | None = None) -> SavedPlan:
    """A plan that is out of reach has no threshold to hand on. `order` tells the records again, and holds none."""
    options = planner.options | {"threshold": threshold, "order": planner.people.order}
    words = f"{options['outcome']}, {label_of(planner.held.name)}. {plan_in_words(planner, threshold)}"
    return SavedPlan(words=words, threshold=planner.recommended if threshold is None else threshold, options=options)


def with_saved_plan(
    study: Study, name: str, planner: Planner, threshold: float | None = None, replacing: str = ""
) -> Study:
    plans = added(saved_plans(study.choices), name.strip(), saved(planner, threshold), replacing)
    return replace(study, choices=study.choices | as_choice(plans))


def require_to_follow(earlier: Mapping[str, Any], planner: Planner) -> None:
    """A plan that goes on from the `earlier` options must mean the same people by the invitations sent."""
    now, sent = planner.options, sum(wave[0] for wave in earlier.get("waves", ()))
    if (sent or earlier.get("sample")) and any(earlier.get(name) != now[name] for name in DECIDE_THE_ORDER):
        raise InputError(ANOTHER_ORDER)
    if not (sample := planner.sample):
        return
    if (drawn := earlier.get("sample")) and tuple(drawn[:2]) != sample[:2]:
        raise InputError(f"This plan's sample is already drawn. Give its results after {drawn[0]:g},{drawn[1]}.")
    if not drawn and sent > planner.outlook.pool.depth(sample.threshold) * planner.trial.eligible_records + 0.5:
        raise InputError(
            "The waves have gone below the sample's threshold, so someone could be invited twice. Lower it."
        )


def plan_options(study: Study, name: str) -> dict[str, Any]:
    """Those with which `screen` gives the saved plan. One that was made from records needs their `file` too."""
    if name not in (plans := saved_plans(study.choices)):
        raise InputError(f'The study has no saved plan "{name}". It has {quoted(list(plans)) or "none"}.')
    return dict(plans[name].options)
