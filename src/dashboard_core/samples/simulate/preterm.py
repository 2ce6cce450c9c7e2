"""Simulated very preterm infants, shaped like the cohort of the preterm paper.

The paper describes infants with and without the outcome apart, so each group is drawn apart, to its own margins. One
hidden severity ties an infant's gestation, illness score and treatments together. Its strength is set so that logistic
regression reaches about the paper's AUCs. Sites and deaths after day 14 are invented.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import ndtr, ndtri

from dashboard_core.arrays import Flags, Floats
from dashboard_core.samples.simulate.draws import identifiers, pick, with_gaps, yes_no

SITES = 31
WEEKS = np.arange(22, 33)
SEVERITY_FROM_GESTATION = 0.52
MISSING = {
    "sex": 0.0009,
    "small_for_gestational_age": 0.001,
    "snappe_ii": 0.013,
    "maternal_hypertension": 0.024,
    "antenatal_steroids": 0.011,
    "prolonged_membrane_rupture": 0.044,
    "delivery": 0.002,
    "intubated_at_birth": 0.0088,
}

Curve = dict[float, float]


@dataclass(frozen=True)
class Group:
    """`by_week` counts infants born at 22 to 32 weeks. A curve maps a quantile to the value there.

    A treatment is the share who had it on day 1, and the curve of its days within the first 14.
    """

    by_week: tuple[int, ...]
    has_outcome: bool
    deaths: tuple[int, int, int]  # On days 2 to 7, on days 8 to 14, and later.
    shares: dict[str, float]
    hypertension: tuple[float, float, float]
    snappe: Curve
    surfactant: tuple[float, float, float]
    sepsis: tuple[float, float]
    ventilation: tuple[float, Curve]
    nitric_oxide: tuple[float, Curve]
    inotropes: tuple[float, Curve]
    cpap_day_1: float
    cpap_days: Curve


WITH_OUTCOME = Group(
    by_week=(30, 255, 450, 530, 480, 420, 345, 260, 190, 128, 100),
    has_outcome=True,
    deaths=(291, 114, 190),
    shares={
        "inborn": 0.86,
        "male": 0.56,
        "small": 0.14,
        "steroids": 0.39,
        "rupture": 0.25,
        "caesarean": 0.63,
        "intubated": 0.49,
    },
    hypertension=(0.037, 0.14, 0.0032),
    snappe={0: 0, 0.17: 0, 0.25: 7, 0.5: 14, 0.75: 24, 0.93: 40, 0.99: 60, 1: 84},
    surfactant=(0.62, 0.748, 0.751),
    sepsis=(0.072, 0.15),
    ventilation=(0.65, {0: 0, 0.13: 0, 0.25: 2, 0.45: 9, 0.56: 14, 1: 14}),
    nitric_oxide=(0.06, {0: 0, 0.86: 0, 0.97: 6, 1: 14}),
    inotropes=(0.10, {0: 0, 0.75: 0, 0.95: 6, 1: 14}),
    cpap_day_1=0.31,
    cpap_days={0: 14, 1: 14},
)
WITHOUT_OUTCOME = Group(
    by_week=(0, 15, 70, 165, 305, 490, 691, 810, 960, 1080, 1232),
    has_outcome=False,
    deaths=(0, 0, 0),
    shares={
        "inborn": 0.89,
        "male": 0.54,
        "small": 0.084,
        "steroids": 0.39,
        "rupture": 0.23,
        "caesarean": 0.62,
        "intubated": 0.15,
    },
    hypertension=(0.035, 0.16, 0.0028),
    snappe={0: 0, 0.5: 0, 0.52: 5, 0.75: 9, 0.93: 20, 0.99: 34, 1: 59},
    surfactant=(0.26, 0.333, 0.334),
    sepsis=(0.023, 0.044),
    ventilation=(0.25, {0: 0, 0.42: 0, 0.5: 1, 0.75: 4, 0.88: 9, 0.94: 14, 1: 14}),
    nitric_oxide=(0.0074, {0: 0, 0.97: 0, 0.998: 5, 1: 9}),
    inotropes=(0.019, {0: 0, 0.91: 0, 0.99: 4, 1: 9}),
    cpap_day_1=0.60,
    cpap_days={0: 0, 0.12: 7, 0.28: 14, 1: 14},
)


def preterm_infants(seed: int = 1) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    site_sizes, site_effects = rng.gamma(4, size=SITES), rng.normal(0, 0.2, SITES)
    groups = []
    for group in (WITH_OUTCOME, WITHOUT_OUTCOME):
        weights = site_sizes * np.exp(site_effects * group.has_outcome)
        infants = _draw_group(rng, group)
        sites = rng.choice(SITES, len(infants), p=weights / weights.sum())
        infants.insert(0, "site", [f"Site {site + 1:02}" for site in sites])
        groups.append(infants)
    everyone = pd.concat(groups)
    everyone = everyone.iloc[rng.permutation(len(everyone))].reset_index(drop=True)
    everyone.insert(0, "infant_id", identifiers("SIM", len(everyone)))
    return with_gaps(rng, everyone, MISSING)


def _draw_group(rng: Generator, group: Group) -> pd.DataFrame:
    n = sum(group.by_week)
    immaturity = ndtri(1 - (np.arange(n) + 0.5) / n)
    weeks = np.repeat(WEEKS, group.by_week) + rng.integers(0, 7, n) / 7
    severity = _akin(rng, immaturity, SEVERITY_FROM_GESTATION)
    last_day = _last_day(rng, group, _akin(rng, immaturity, 0.13))
    died = np.isfinite(last_day)
    outcomes = {
        "bpd": pd.Series(yes_no(np.full(n, group.has_outcome))).mask(died),
        "died": yes_no(died),
        "alive_after_day_7": yes_no(last_day > 7),
        "alive_after_day_14": yes_no(last_day > 14),
        "gestational_age_weeks": weeks.round(2),
    }
    return pd.DataFrame(outcomes | _at_birth(rng, group, severity) | _in_care(rng, group, severity, last_day))


def _akin(rng: Generator, score: Floats, correlation: float) -> Floats:
    """A standard normal score with that correlation to another."""
    return correlation * score + np.sqrt(1 - correlation**2) * rng.normal(size=score.size)


def _highest(score: Floats, share: float) -> Flags:
    return ndtr(score) > 1 - share


def _on_curve(score: Floats, curve: Curve) -> Floats:
    return np.interp(ndtr(score), list(curve), list(curve.values())).round()


def _last_day(rng: Generator, group: Group, frailty: Floats) -> Floats:
    """The day of death, and infinity for survivors."""
    spans = zip((2, 8, 15), (8, 15, 90), group.deaths, strict=True)
    days = np.concatenate([rng.integers(first, after, count) for first, after, count in spans])
    last_day = np.full(frailty.size, np.inf)
    last_day[np.argsort(-frailty)[: days.size]] = days
    return last_day


def _at_birth(rng: Generator, group: Group, severity: Floats) -> dict[str, object]:
    n = severity.size
    has = {name: rng.random(n) < share for name, share in group.shares.items()}
    kinds = dict(zip(("Pre-existing", "Gestational", "Timing unknown"), group.hypertension, strict=True))
    return {
        "sex": np.where(has["male"], "Boy", "Girl"),
        "inborn": yes_no(has["inborn"]),
        "small_for_gestational_age": yes_no(has["small"]),
        "snappe_ii": _on_curve(_akin(rng, severity, 0.7), group.snappe),
        "maternal_hypertension": pick(rng, {"No": 1 - sum(group.hypertension), **kinds}, n),
        "antenatal_steroids": yes_no(has["steroids"]),
        "prolonged_membrane_rupture": yes_no(has["rupture"]),
        "delivery": np.where(has["caesarean"], "Caesarean", "Vaginal"),
        "intubated_at_birth": yes_no(_highest(_akin(rng, severity, 0.75), group.shares["intubated"])),
    }


def _in_care(rng: Generator, group: Group, severity: Floats, last_day: Floats) -> dict[str, object]:
    lungs = _akin(rng, severity, 0.85)
    courses = {
        "nitric_oxide": _course(rng, _akin(rng, severity, 0.6), *group.nitric_oxide),
        "inotropes": _course(rng, _akin(rng, severity, 0.6), *group.inotropes),
        "ventilation": _course(rng, lungs, *group.ventilation),
    }
    courses["cpap"] = _cpap(rng, group, severity, courses["ventilation"])
    surfactant, sepsis = _akin(rng, lungs, 0.9), _akin(rng, severity, 0.4)
    columns: dict[str, object] = {}
    for day, share in zip((1, 7, 14), group.surfactant, strict=True):
        columns[f"surfactant_by_day_{day}"] = yes_no(_highest(surfactant, share))
    for name, course in courses.items():
        given = course & (np.arange(14) < last_day[:, None])
        columns[f"{name}_on_day_1"] = yes_no(given[:, 0])
        columns |= {f"{name}_days_by_day_{day}": given[:, :day].sum(axis=1) for day in (7, 14)}
    early = _highest(sepsis, group.sepsis[0])
    later = _highest(sepsis, group.sepsis[1]) & (last_day > 7)
    return columns | {"sepsis_by_day_7": yes_no(early), "sepsis_by_day_14": yes_no(early | later)}


def _course(rng: Generator, need: Floats, share_on_day_1: float, days: Curve) -> Flags:
    """Infants by days: one unbroken course of treatment, from day 1 or from a little later."""
    length = _on_curve(need, days)
    urgency = np.where(length > 0, _akin(rng, need, 0.7), -np.inf)
    at_once = np.argsort(np.argsort(-urgency, kind="stable")) < share_on_day_1 * need.size
    start = np.where(at_once, 0, rng.geometric(0.5, need.size))
    since_start = np.arange(14) - start[:, None]
    return (since_start >= 0) & (since_start < length[:, None])


def _cpap(rng: Generator, group: Group, severity: Floats, ventilated: Flags) -> Flags:
    """Non-invasive support fills the days without a ventilator, until the infant is weaned."""
    course = ~ventilated & (np.arange(14) < _on_curve(_akin(rng, severity, 0.3), group.cpap_days)[:, None])
    course[:, 0] &= rng.random(severity.size) < group.cpap_day_1 / course[:, 0].mean()
    return course
