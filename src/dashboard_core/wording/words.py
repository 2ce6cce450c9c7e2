"""A clinician's words for the tables' keys, and how each number is rounded for reading."""

import math
from typing import NamedTuple

import pandas as pd

from dashboard_core.learners import model_label
from dashboard_core.stats.metrics import DIFFERENCES, METRICS

PERCENT, COUNT, P_VALUE, SIGNIFICANT = ".1%", "count", "p", "significant"


class Word(NamedTuple):
    label: str
    style: str = ".3f"


# Columns and metrics share one list. A key that is not here reads as itself, with spaces for underscores.
WORDS = {
    **{key: Word(metric.label, metric.style) for key, metric in (METRICS | DIFFERENCES).items()},
    "tuning_auc": Word("Tuning-fold AUC"),
    "test_log_loss": Word("Held-out log loss", ".4f"),
    "f1": Word("F1"),
    **{key: Word(key.capitalize(), PERCENT) for key in ("sensitivity", "specificity", "precision")},
    **{key: Word(key.capitalize(), PERCENT) for key in ("recall", "share", "risk")},
    "threshold": Word("Threshold", "threshold"),
    "ppv": Word("PPV", PERCENT),
    "npv": Word("NPV", PERCENT),
    "n": Word("People", COUNT),
    "people": Word("People", COUNT),
    "rows": Word("Rows", COUNT),
    "effective_n": Word("Effective size", COUNT),
    "share_flagged": Word("Share flagged", PERCENT),
    **{
        key: Word(key.capitalize(), COUNT) for key in ("events", "flagged", "count", "excluded", "remaining", "missing")
    },
    "competing": Word("Competing events", COUNT),
    "censored": Word("Censored before the horizon", COUNT),
    "at_risk": Word("At risk", COUNT),
    "observed": Word("Observed", PERCENT),
    **{key: Word(key.capitalize(), ",.6g") for key in ("time", "horizon")},
    "true_positives": Word("True positives", COUNT),
    "false_positives": Word("False positives", COUNT),
    "false_negatives": Word("False negatives", COUNT),
    "true_negatives": Word("True negatives", COUNT),
    "p_value": Word("p", P_VALUE),
    "p_holm": Word("Holm p", P_VALUE),
    "net_benefit": Word("Net benefit", ".4f"),
    "net_benefit_difference": Word("Net benefit difference", ".4f"),
    "full": Word("In full", ".4f"),
    "eight_bit": Word("In 8 bits", ".4f"),
    "difference": Word("Difference", ".4f"),
    "standardised": Word("Standardised net benefit"),
    "avoided_per_100": Word("Tests avoided per 100", ".1f"),
    "mean_marker": Word("Mean marker", SIGNIFICANT),
    "odds_ratio": Word("Odds ratio", "ratio"),
    "hazard_ratio": Word("Hazard ratio", "ratio"),
    "complete_cases": Word("Complete cases", "ratio"),
    "missing_information": Word("Missing information", ".0%"),
    "added": Word("Predictors added", COUNT),
    "share_chosen": Word("Chosen in bootstrap samples", ".0%"),
    "chi_square": Word("Chi-square", ".2f"),
    "importance": Word("Importance", ".4f"),
    "shap": Word("SHAP", ".4f"),
    "smd": Word("SMD", ".2f"),
    "coefficient": Word("Coefficient", SIGNIFICANT),
    "shift": Word("Shifted by", "g"),
    "score": Word("Tuning-fold score", ".4f"),
    "best_so_far": Word("Best so far", ".4f"),
    "best": Word("Best", ".4f"),
    "mean": Word("Mean", SIGNIFICANT),
    "seconds": Word("Seconds", ".2f"),
    "day": Word("Day of the year", ".0f"),
    "peak_day": Word("Peak day", ".0f"),
    "p5": Word("5th percentile"),
    "q1": Word("Lower quartile"),
    "q3": Word("Upper quartile"),
    "p95": Word("95th percentile"),
    "gain": Word("Tree gain"),
    "risk_shift": Word("Average shift in risk", PERCENT),
    "crossing": Word("Decisions changed", PERCENT),
    "unsettled": Word("People unsettled", PERCENT),
    "bootstrap_error": Word("Bootstrap error", ".4f"),
    "shadow": Word("Shuffled copy"),
    **{key: Word(key.capitalize(), ",.0f") for key in ("invitations", "tests", "cost", "participants")},
    **{
        f"{key}_for_chance": Word(f"{key.capitalize()} for the chance wanted", ",.0f")
        for key in ("participants", "invitations", "cost")
    },
    "flagged_records": Word("Records flagged", ",.0f"),
    "saving": Word("Saving against random", ",.0f"),
    "cost_at_random": Word("Cost at random", ",.0f"),
    "cost_if_all_invited": Word("Cost if all are invited", ",.0f"),
    "yield_if_all_invited": Word("Cases if all are invited", ",.0f"),
    "held_out_flagged": Word("Held-out people flagged", COUNT),
    "chance_of_target": Word("Chance of target", ".0%"),
    "chance_if_like_cohort": Word("Chance if like the cohort", ".0%"),
    **{f"{key}_in_order": Word(f"{key.capitalize()}, in order", ",.0f") for key in ("invitations", "tests", "cost")},
    **{
        key: Word(key.replace("_", " ").capitalize(), ",.0f") for key in ("next_wave", "cases_so_far", "spent", "asked")
    },
    "uptake_seen": Word("Uptake seen", PERCENT),
    "first_threshold": Word("Ask at", "threshold"),
    "second_threshold": Word("Invite at", "threshold"),
    "share_of_records": Word("Share of the records", PERCENT),
    "share_of_cases_found": Word("Share of the cases found", PERCENT),
    "expected_sensitivity": Word("Expected sensitivity", PERCENT),
    "held_out_cases": Word("Held-out cases", COUNT),
    "held_out_cases_flagged": Word("Of them, flagged", COUNT),
    "share_of_file": Word("Share of the file", PERCENT),
    "share_of_list": Word("Share of the list", PERCENT),
    "share_invited": Word("Share of the group invited", PERCENT),
    "missing_in_training": Word("Filled in, training", PERCENT),
    "missing_new": Word("Filled in, new", PERCENT),
}
STRATEGIES = {"all": "Act on everyone", "none": "Act on no one", "consensus": "Consensus"}


def word(key: str) -> Word:
    spaced = key.replace("_", " ")
    return WORDS.get(key) or Word(spaced[:1].upper() + spaced[1:])


def in_a_sentence(label: str) -> str:
    """Without its capital, unless it starts with an abbreviation."""
    return label[0].lower() + label[1:] if label[1:2].islower() else label


def label_of(model: str) -> str:
    """A model's or a strategy's name for a reader."""
    return STRATEGIES.get(model) or model_label(model)


def decimals_for(size: float) -> int:
    """Enough decimal places to show two digits of `size`, and at least one below 100."""
    if not 0 < size < math.inf:
        return 1
    return min(max(1 - math.floor(math.log10(size)), int(size < 100)), 8)


def number_words(key: str, number: float) -> str:
    """A number rounded as its column or metric asks; nothing if it is undefined."""
    if pd.isna(number):
        return ""
    style = word(key).style
    if style == COUNT:
        return f"{number:,.0f}" if float(number).is_integer() else f"{number:,.1f}"
    if style == P_VALUE:
        return "<0.001" if number < 0.001 else f"{number:.3f}"
    if style == "threshold":
        return f"{round(100 * number, 3):g}%"
    if style == "ratio":
        return f"{number:.2f}" if 0.01 <= number < 1000 else f"{number:.2g}"
    return format(number, f"z,.{decimals_for(abs(number) / 100)}f" if style == SIGNIFICANT else f"z{style}")


def interval_text(key: str, value: float, lower: float, upper: float) -> str:
    """Such as "0.797 (0.774 to 0.820)"."""
    shown, low, high = (number_words(key, number) for number in (value, lower, upper))
    # An odds ratio for one small unit sits close to 1, where two decimals would hide it.
    is_fine = word(key).style == SIGNIFICANT or (word(key).style == "ratio" and upper - lower < 0.1)
    # Limits that round to the same number would say nothing.
    is_fine |= low == high and word(key).style.endswith("f") and upper - lower > 1e-7
    if is_fine and shown and upper > lower:
        shown, low, high = (f"{number:z,.{decimals_for(upper - lower)}f}" for number in (value, lower, upper))
    return f"{shown} ({low} to {high})" if shown and low and high else shown
