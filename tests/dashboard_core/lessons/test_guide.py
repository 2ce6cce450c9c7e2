"""What docs/teaching.md says that the class will see. A browser test follows its steps."""

import re
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

from dashboard_core.lessons import LESSONS
from dashboard_core.lessons.people import draw_people
from dashboard_core.lessons.playground import Pretend, Setting, play
from dashboard_core.lessons.real import Halves, spoil_and_mend
from dashboard_core.lessons.views import CALIBRATION
from dashboard_core.stats.held_out import HeldOut
from tests.dashboard_core.lessons.claims import NUMBER, Claims, figures, sentences
from tests.dashboard_core.lessons.shown import rows
from tests.docs.manual import text_of

claims = Claims()
GUIDE = text_of("teaching")
PROSE = " ".join(re.sub(r"^[#|!].*|^    .*", "", GUIDE, flags=re.MULTILINE).split())
SHOWS = dict(re.findall(r"^\| ([\w ]+) \| (.+) \|$", GUIDE, re.MULTILINE)[1:-1])
EXERCISES = dict(re.findall(r"^\| `(.+)` \| (.+) \|$", GUIDE, re.MULTILINE))

# Words of the guide, and the numbers that they should hold.
FIGURES = {
    "flags 2,605 people where it had flagged 916": lambda: [row["flagged"] for row in rows("Shift")[::-1]],
    "150 cases, less a quarter of 200 false alarms, leaves 100": lambda: list(rows("Benefit")[0].values())[:3],
    "Among 1,000 people, that is a net benefit of 0.100": lambda: [
        rows("Benefit")[1]["found"] + rows("Benefit")[1]["false_alarms"],
        rows("Benefit")[0]["net_benefit"],
    ],
    "40%, the sharp model scores −0.074 and the honest one 0.023": lambda: [
        LESSONS["Harm"].slider.start / 100,
        *(row["net_benefit"] for row in rows("Harm")),
    ],
    "wins 134 of 400": lambda: [rows("Luck")[1]["wins"], sum(row["wins"] for row in rows("Luck"))],
    "200 people average an AUC of 0.825 there and 0.690 in new": lambda: [
        LESSONS["Overfit"].slider.start,
        *(row["auc"] for row in rows("Overfit")),
    ],
    "A shift of 1 gives a calibration intercept of −1": lambda: [1, round(rows("Shift", 1)[1]["intercept"], 2)],
    "a slope of 2 a calibration slope of 0.5": lambda: [2, rows("Slope", 2)[1]["slope"]],
}
# Words of the guide, the lesson that they are about, and what its scoreboard must show.
FINDINGS = {
    "leave the ROC curve alone": ("Shift", lambda a, b: a["auc"] == b["auc"] and b["mean_risk"] > a["mean_risk"]),
    "is calibrated, and tells no one apart": ("Slope", lambda a, b: abs(b["intercept"]) < 0.01 and b["auc"] == 0.5),
    "from a two-by-two table": ("Benefit", lambda a, b: np.isclose(a["net_found"], a["found"] - a["false_alarms"] / 4)),
    "worse than treating no one": ("Harm", lambda a, b: a["auc"] > b["auc"] and a["net_benefit"] < 0),
    "works, given enough": ("Repair", lambda a, b, c: c["error"] < a["error"] / 5 < rows("Repair", 50)[2]["error"]),
    "mends the risks and leaves the AUC": ("Repair", lambda a, b, c: b["error"] < 2 and a["auc"] == b["auc"]),
    "where patients are alike": ("Case mix", lambda a, b: b["auc"] < a["auc"] and abs(b["slope"] - 1) < 0.01),
    "the worse model often wins": ("Luck", lambda a, b: b["win_share"] > 0.25),
    "a worse model that looks better": ("Overfit", lambda a, b: a["auc"] > 0.75 > b["auc"]),
    "loses information": ("Cut", lambda a, b: b["auc"] < a["auc"] and b["brier"] > a["brier"]),
    "inflates the risks": ("Oversample", lambda a, b: b["mean_risk"] > 3 * b["observed"]),
    "makes noise look accurate": ("Leak", lambda a, b: a["auc"] < 0.55 and b["accuracy"] > 0.9),
    "overstates the risk; calling them event-free understates": (
        "Censoring",
        lambda a, b, c: b["observed"] > a["true_risk"] > c["observed"],
    ),
    "rewards overconfidence": ("IDI", lambda a, b: b["idi"] > 0 and b["slope"] < 1),
    "mostly by flagging fewer": ("Consensus", lambda a, b, c: c["ppv"] - a["ppv"] > (b["ppv"] - a["ppv"]) / 2 > 0),
}
claims("guide", *FIGURES, *FINDINGS)


def linked(words, **changes):
    """The playground, at the link of the exercise that has these words."""
    (link,) = (link for link, finding in EXERCISES.items() if words in finding)
    given, start = {key: float(value) for key, value in parse_qsl(urlsplit(link).query)} | changes, Setting()
    models = tuple(
        Pretend(*(given.pop(f"{part}_{name}", getattr(model, part)) for part in ("auc", "shift", "slope")))
        for name, model in zip("ab", start.models, strict=True)
    )
    shares = {key: given.pop(key) / 100 for key in ("prevalence", "threshold") if key in given}
    return play(Setting(models, **shares, **{key: int(value) for key, value in given.items()}))


def test_every_figure_and_every_finding_has_a_test():
    findings = [*SHOWS.values(), *EXERCISES.values()]
    assert claims.untested("guide", [each for each in sentences(PROSE) if NUMBER.search(each)] + findings) == []
    assert claims.stale("guide", [PROSE, *findings]) == []


def test_the_guide_lists_the_lessons_in_order():
    assert list(SHOWS) == list(LESSONS)


@pytest.mark.parametrize("words", FIGURES)
def test_a_figure_is_the_one_on_the_page(words):
    assert FIGURES[words]() == figures(words)


@pytest.mark.parametrize("words", FINDINGS)
def test_a_finding_is_what_the_lesson_shows(words):
    key, holds = FINDINGS[words]
    assert holds(*rows(key))


@claims("guide", "Model A has the higher AUC", "over twice as many cases", "of 30% its net benefit is below 0")
def test_the_opening_puzzle():
    a, b = play(Setting()).numbers.values()
    assert a["auc"] > b["auc"]
    assert a["mean_risk"] > 2 * a["observed"]
    assert Setting.threshold == 0.3
    assert a["net_benefit"] < 0


@claims("guide", "**Slope** to 0", "Only the average risk comes back")
def test_no_repair_brings_back_a_lost_ranking():
    people = draw_people(6000, 0.3, seed=2)
    halves = Halves.of(HeldOut.of(people.event, people.true_risk(0.8)))
    repaired = spoil_and_mend(halves, 1, 0, 0.3, repair=True).numbers["Repaired"]
    assert (repaired["auc"], repaired["mean_risk"]) == pytest.approx((0.5, halves.prevalence), abs=0.001)


@claims("guide", "Model A wins")
def test_without_its_shift_the_sharper_model_wins():
    reading = linked("Model A wins").reading
    assert "Model A has the higher net benefit" in reading
    assert "By chance" not in reading


@claims("guide", "costs net benefit in the long run, though this sample happens to favour it")
def test_the_overconfident_model_loses_whatever_the_sample_says():
    exhibit = linked("Overconfidence")
    honest, stretched = exhibit.numbers.values()
    assert stretched["net_benefit"] > honest["net_benefit"]
    assert "Model A has the higher net benefit" in exhibit.reading
    assert "By chance, this sample gives Model B" in exhibit.reading


@claims("guide", "wander far more than in a large sample")
def test_calibration_curves_wander_in_a_small_sample():
    def wandering(**changes):
        drawn = (linked("wander", seed=seed, **changes).panels[CALIBRATION] for seed in range(1, 6))
        return np.mean([np.nanmax(abs(mark.y - mark.x)) for each in drawn for mark in each if mark.shape == "line"])

    assert wandering() > 3 * wandering(people=10_000)


@claims("guide", "Low risks miss cases, high risks flag too many, and both lose net benefit")
def test_a_rare_outcome_suffers_from_either_shift():
    low, high = linked("Low risks").numbers.values()
    honest = linked("Low risks", shift_a=0).numbers["Model A"]
    assert low["flagged"] < honest["flagged"] < high["flagged"]
    assert round(max(low["net_benefit"], high["net_benefit"]), 3) < round(honest["net_benefit"], 3)
