"""Every sentence of every lesson, against the numbers that it shows, and those against closed forms.

A lesson that draws its people at random must also hold for people other than those on the page.
"""

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.optimize import brentq
from scipy.special import expit, logit, ndtr, ndtri
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from dashboard_core.lessons import LESSONS, agreement, benefit, cutting, dropout, luck, overfitting, repair
from dashboard_core.lessons.views import CALIBRATION, DECISIONS, ROC, SPREAD, legend
from tests.dashboard_core.lessons.claims import Claims, figures
from tests.dashboard_core.lessons.shown import along, exhibits, marks, rows

claims = Claims()
EVERY_SEED = pytest.mark.parametrize("seed", range(1, 5))
EVERY_LESSON = pytest.mark.parametrize("key", LESSONS)


def gap(auc):
    return np.sqrt(2) * ndtri(auc)


def rates(auc, threshold, shift=0.0):
    """Sensitivity and the false positive rate, where one in five has the outcome."""
    cut = (logit(threshold) - logit(0.2) - shift) / gap(auc) + gap(auc) / 2
    return ndtr(gap(auc) - cut), ndtr(-cut)


def true_benefit(auc, threshold, shift=0.0):
    found, false_alarms = rates(auc, threshold, shift)
    return 0.2 * found - 0.8 * false_alarms * threshold / (1 - threshold)


def positions(key):
    return np.array(LESSONS[key].slider.positions)


def rises(values):
    return (np.diff(values) > 0).all()


def intervals_holding_zero(draws):
    gaps = [mark for at in range(20, int(draws) + 1, 20) for mark in marks("Luck", at, luck.GAPS, "interval")]
    return sum(np.sum((mark.y < 0) & (mark.y2 > 0)) for mark in gaps)


def told_at_the_cut(percentile):
    cut = brentq(lambda x: 0.8 * ndtr(x) + 0.2 * ndtr(x - gap(0.8)) - percentile / 100, -5, 5)
    found, false_alarms = ndtr(gap(0.8) - cut), ndtr(-cut)
    return {
        "true": expit(logit(0.2) + gap(0.8) * cut - gap(0.8) ** 2 / 2),
        "below": 0.2 * (1 - found) / (percentile / 100),
        "above": 0.2 * found / (1 - percentile / 100),
        "auc": (found + 1 - false_alarms) / 2,
    }


def two_risks(percentile):
    return marks("Cut", percentile, cutting.BY_RESULT, "line")[1].y[1:3]


def stricter_threshold(percent):
    return marks("Consensus", percent, agreement.COUNTS, "point")[2].x


# The numbers of each lesson's sentence, in order, from its slider's position and the rows of its scoreboard.
READINGS = {
    "Shift": lambda at, a, b: [a["auc"], b["auc"], 0.3, a["flagged"], 4000, b["flagged"]],
    "Slope": lambda at, a, b: [b["auc"], b["slope"]] if at else [b["mean_risk"], b["observed"], b["auc"]],
    "Benefit": lambda at, a, b: [
        *(at / 100, at, 100 - at),
        *(a["found"], a["false_alarms"], at, 100 - at, a["net_found"]),
        *(1000, a["net_benefit"]),
    ],
    "Harm": lambda at, a, b: [at / 100, a["net_benefit"], b["net_benefit"]] + [0] * (a["net_benefit"] < 0),
    "Repair": lambda at, *each: [20, at, *(row["error"] for row in each)],
    "Case mix": lambda at, a, b: [60 - at, 60 + at, b["auc"], a["auc"]],
    "Luck": lambda at, a, b: [b["wins"], a["wins"] + b["wins"], b["wins"] / at, 0, intervals_holding_zero(at), at],
    "Overfit": lambda at, a, b: [20, at, a["auc"], b["auc"], b["slope"]],
    "Cut": lambda at, a, b: [told_at_the_cut(at)["true"], *two_risks(at), a["auc"], b["auc"]],
    "Oversample": lambda at, a, b: [b["mean_risk"], b["observed"], b["auc"], a["auc"]],
    "Leak": lambda at, a, b: [b["seen"], b["accuracy"], b["auc"], a["accuracy"], a["auc"]],
    "Censoring": lambda at, a, b, c: [
        *(a["counted"] - b["counted"], a["counted"]),
        *(a["observed"], b["observed"], c["observed"]),
    ],
    "IDI": lambda at, a, b: [b["idi"], b["brier"], a["brier"]],
    "Consensus": lambda at, a, b, c: [at / 100, a["ppv"], b["ppv"], stricter_threshold(at), c["ppv"]],
}


@EVERY_LESSON
def test_the_sentence_at_every_position_gives_the_numbers_shown(key):
    for position, exhibit in exhibits(key).items():
        assert READINGS[key](position, *exhibit.numbers.values()) == figures(exhibit.reading), exhibit.reading


@EVERY_LESSON
def test_every_sentence_has_a_test(key):
    lesson = LESSONS[key]
    fixed = [lesson.question, lesson.answer, lesson.try_this, lesson.keep]
    readings = [exhibit.reading for exhibit in exhibits(key).values()]
    assert claims.untested(key, fixed) == []
    assert claims.untested(key, readings, numbers=False) == []
    assert claims.stale(key, fixed + readings) == []
    assert lesson.answer in claims.quotes[key]


def test_a_sentence_or_a_number_that_no_test_quotes_is_found():
    some = Claims()
    some("Text", "rises to 5", "gone")
    text = ["It rises to 5. It rises to 5, not 6. It falls. Why? Why 7?"]
    assert some.untested("Text", text) == ["It rises to 5, not 6.", "It falls.", "Why 7?"]
    assert some.stale("Text", text) == ["gone"]


@EVERY_LESSON
def test_every_position_fits_the_one_chart(key):
    lesson = LESSONS[key]
    assert lesson.answer in lesson.guesses
    assert lesson.slider.start in exhibits(key)
    assert len({(*exhibit.panels, *exhibit.numbers) for exhibit in exhibits(key).values()}) == 1
    assert not any(exhibit.notes or "nan" in exhibit.reading for exhibit in exhibits(key).values())


@pytest.mark.parametrize("key", ["Shift", "Slope", "Benefit", "Harm", "Case mix", "Cut", "Censoring", "IDI"])
def test_a_lesson_that_is_not_about_chance_owes_nothing_to_its_seed(key):
    np.testing.assert_equal(rows(key, seed=2), rows(key))


@pytest.mark.parametrize(
    ("text", "position"), [("-0.25", -0.25), ("2", 2), ("0.3", 1.5), ("9", 1.5), ("nan", 1.5), (None, 1.5)]
)
def test_a_link_names_a_position_or_gets_the_start(text, position):
    assert LESSONS["Shift"].slider.read(text) == position


@pytest.mark.parametrize("key", ["Shift", "Slope", "Cut", "Oversample"])
def test_the_spoilt_model_never_wins(key):
    assert (along(key, 1, "net_benefit").round(3) <= along(key, 0, "net_benefit").round(3)).all()
    assert (along(key, 1, "brier") >= along(key, 0, "brier") - 1e-12).all()


@pytest.mark.parametrize("key", ["Shift", "Slope", "Harm", "Oversample"])
def test_the_same_people_cover_the_same_area_under_either_model(key):
    heights = np.array([mark.y.sum() for mark in marks(key, LESSONS[key].slider.start, SPREAD, "outline")])
    for first, second in (heights[heights > 0], heights[heights < 0]):
        assert first == pytest.approx(second)


@pytest.mark.parametrize(
    ("key", "threshold", "dashes"),
    [
        ("Shift", [0.3], True),
        ("Oversample", [0.2], True),
        ("Cut", [0.3], False),
        ("Harm", [], True),
        ("Luck", [], False),
    ],
)
def test_a_fixed_threshold_and_the_dashed_curves_are_explained(key, threshold, dashes):
    said = " ".join(legend(exhibits(key).values()))
    assert (threshold, dashes) == (figures(said), "dashed is the truth" in said)


@claims("Shift", "add the same amount to the log odds", "It does not move", "a curve that stays put", "The AUC is")
def test_a_shift_leaves_the_roc_curve():
    for shift in positions("Shift"):
        before, after = marks("Shift", shift, ROC, "line")
        np.testing.assert_array_equal([before.x, before.y], [after.x, after.y])
    assert along("Shift", 1, "auc") == pytest.approx(0.8, abs=5e-4)
    assert along("Shift", 1, "intercept") == pytest.approx(-positions("Shift"), abs=0.005)
    assert rows("Shift")[1]["mean_risk"] > 2 * rows("Shift")[1]["observed"]


@claims("Shift", "watch the dot slide", "decisions depend on their size", "the honest model flags")
def test_a_shift_changes_the_decisions():
    found, false_alarms = rates(0.8, 0.3, positions("Shift"))
    assert [marks("Shift", at, ROC, "point")[1].y.item() for at in positions("Shift")] == pytest.approx(found, abs=1e-3)
    assert along("Shift", 1, "flagged") == pytest.approx(800 * found + 3200 * false_alarms, abs=1)
    assert along("Shift", 1, "net_benefit") == pytest.approx(true_benefit(0.8, 0.3, positions("Shift")), abs=3e-4)


@claims("Slope", "every patient the same risk", "Yes, but it tells no one apart", "At 0 everyone gets the prevalence")
@claims("Slope", "have the outcome: calibrated", "has no slope to estimate", "a model must also tell people apart")
def test_giving_everyone_the_prevalence_is_calibrated_and_tells_no_one_apart():
    honest, flat = rows("Slope")
    assert (flat["mean_risk"], flat["observed"], flat["intercept"]) == pytest.approx((0.2, 0.2, 0), abs=1e-9)
    assert (flat["auc"], flat["net_benefit"]) == (0.5, 0)
    assert np.isnan(flat["slope"])
    assert honest["net_benefit"] > 0.05


@claims("Slope", "through 1, where the model is honest, into overconfidence", "like the honest model's")
@claims("Slope", "the risks are honest", "the risks are too extreme", "the risks are too timid")
def test_a_stretch_divides_the_calibration_slope_and_leaves_the_auc():
    for stretch in positions("Slope")[1:]:
        honest, stretched = rows("Slope", stretch)
        assert stretched["auc"] == honest["auc"]
        assert stretched["slope"] == pytest.approx(1 / stretch, rel=0.005)
        fault = {-1: "too extreme.", 0: "honest.", 1: "too timid."}[np.sign(round(stretched["slope"], 2) - 1)]
        assert exhibits("Slope")[stretch].reading.endswith(fault)


@claims("Benefit", "Of 1,000 people, a model flags 150 who are sick and 200 who are well", "a risk of 20%", "100")
def test_the_first_table_is_the_questions():
    assert [mark.text for mark in marks("Benefit", 20, benefit.TABLE, "figure")] == ["150", "200", "50", "600"]
    assert (LESSONS["Benefit"].slider.start, rows("Benefit")[0]["net_found"]) == pytest.approx((20, 150 - 200 / 4))


@claims("Benefit", "less false alarms times the threshold's odds", "a false alarm costs", "that is a net benefit of")
@claims("Benefit", "fewer people are flagged, and each false alarm costs more")
def test_net_benefit_follows_from_the_table_at_every_threshold():
    thresholds = positions("Benefit") / 100
    found, false_alarms, missed, cleared = np.transpose(
        [[int(mark.text) for mark in marks("Benefit", at, benefit.TABLE, "figure")] for at in positions("Benefit")]
    )
    odds = thresholds / (1 - thresholds)
    assert {*(found + missed), *(false_alarms + cleared)} == {200, 800}
    assert along("Benefit", 0, "net_found") == pytest.approx(found - false_alarms * odds)
    assert along("Benefit", 0, "net_benefit") == pytest.approx((found - false_alarms * odds) / 1000)
    assert along("Benefit", 0, "net_benefit") == pytest.approx(true_benefit(0.83, thresholds), abs=0.001)
    assert along("Benefit", 1, "net_benefit") == pytest.approx(0.2 - 0.8 * odds)
    assert rises(-found - false_alarms)


@claims("Harm", "an AUC of 0.85, but predicts over twice as many", "an AUC of 0.75 and is honest", "reaches 40%")
@claims("Harm", "The blunt model", "not by its AUC")
def test_the_model_with_the_higher_auc_does_harm():
    sharp, blunt = rows("Harm")
    assert (sharp["auc"], blunt["auc"]) == pytest.approx((0.85, 0.75), abs=5e-4)
    assert sharp["mean_risk"] > 2 * sharp["observed"]
    assert (blunt["intercept"], blunt["slope"]) == pytest.approx((0, 1), abs=0.005)
    assert rows("Harm", 40) == [sharp, blunt]
    assert sharp["net_benefit"] < 0 < blunt["net_benefit"]


@claims("Harm", "falls below treating no one", "the sharp model's net benefit is", "better to treat no one")
def test_the_sharp_model_falls_below_no_one_on_the_slider():
    sharp = true_benefit(0.85, positions("Harm") / 100, shift=2)
    assert along("Harm", 0, "net_benefit") == pytest.approx(sharp, abs=3e-4)
    assert along("Harm", 1, "net_benefit") == pytest.approx(true_benefit(0.75, positions("Harm") / 100), abs=3e-4)
    assert sharp[0] > 0 > sharp[-1]
    assert ["treat no one" in each.reading for each in exhibits("Harm").values()] == list(sharp < 0)


@claims("Repair", "too high on average, and too extreme", "refit just an intercept and a slope")
@claims("Repair", "Calibration, but not the AUC", "Two numbers can mend", "tested on the same new people")
@EVERY_SEED
def test_recalibration_mends_calibration_and_leaves_the_auc(seed):
    before, *repairs = rows("Repair", seed=seed)
    assert before["intercept"] < -1.3
    assert before["slope"] == pytest.approx(0.5, abs=0.005)
    for after in repairs:
        assert (after["intercept"], after["slope"]) == pytest.approx((0, 1), abs=0.35)
        assert after["auc"] == before["auc"]
        assert after["net_benefit"] > before["net_benefit"] + 0.03


@claims("Repair", "with fewer patients the repairs fan out")
@EVERY_SEED
def test_chance_shows_in_a_repair_from_few_patients(seed):
    for few, many in zip(rows("Repair", 50, seed)[1:], rows("Repair", 1000, seed)[1:], strict=True):
        assert few["error"] > 2.5 * many["error"]


@claims("Repair", "hospitals each repair the model", "percentage points off on average")
def test_the_repairs_drawn_are_the_repairs_counted():
    weight = np.exp(-0.5 * ((logit(repair.TRUE_RISKS) - logit(0.2)) / gap(0.8) + gap(0.8) / 2) ** 2)
    weight /= 1 - repair.TRUE_RISKS
    for size in positions("Repair"):
        traces = marks("Repair", size, repair.REPAIRS, "trace")
        errors = np.sort([100 * np.average(abs(mark.x - mark.y), weights=weight) for mark in traces])
        assert len(traces) == 20
        assert [row["error"] for row in rows("Repair", size)[1:]] == pytest.approx(errors[[10, 19]], rel=0.03)
    assert set(along("Repair", 2, "auc")) == {rows("Repair")[0]["auc"]}


def auc_among_ages(reach):
    def risk(age):
        return expit(logit(0.25) + 0.075 * age)

    def cases_above(age):
        return (np.log1p(np.exp(logit(risk(reach)))) + np.log1p(-risk(age))) / 0.075

    ordered, _ = quad(lambda age: (1 - risk(age)) * cases_above(age), -reach, reach)
    return ordered / cases_above(-reach) / (2 * reach - cases_above(-reach))


@claims("Case mix", "ages 30 to 90, its AUC is 0.80", "ages 50 to 70", "Lower", "in the first clinic")
@claims("Case mix", "the more alike the patients, the harder", "An AUC belongs to a model and its patients")
def test_a_narrower_case_mix_lowers_the_auc():
    wide, narrow = rows("Case mix")
    assert along("Case mix", 1, "auc") == pytest.approx([auc_among_ages(at) for at in positions("Case mix")], abs=1e-3)
    assert (wide["auc"], narrow["auc"]) == pytest.approx((auc_among_ages(30), auc_among_ages(10)), abs=1e-3)
    assert wide["auc"] == pytest.approx(0.8, abs=0.005)
    assert rises(along("Case mix", 1, "auc"))


@claims("Case mix", "the true risk at every age", "just as true", "The risks are right in both")
def test_the_model_is_calibrated_in_both_clinics():
    assert along("Case mix", 1, "slope") == pytest.approx(1, abs=0.02)
    assert along("Case mix", 1, "observed") == pytest.approx(along("Case mix", 1, "mean_risk"), abs=2e-4)
    for reach in positions("Case mix"):
        for curve in marks("Case mix", reach, CALIBRATION, "line"):
            assert curve.y == pytest.approx(curve.x, abs=0.005)


@claims("Luck", "true AUCs of 0.80 and 0.78", "1,787 people, of whom 32", "About one time in three", "largely luck")
@claims("Luck", "The worse model has won")
def test_with_32_events_the_worse_model_wins_one_draw_in_three():
    def covariance(first, second, likeness):
        both = multivariate_normal(cov=[[1, likeness / 2], [likeness / 2, 1]]).cdf(ndtri([first, second]))
        return (both - first * second) * (1 / 32 + 1 / (1787 - 32))

    variance = covariance(0.8, 0.8, 1) + covariance(0.78, 0.78, 1) - 2 * covariance(0.8, 0.78, luck.LIKENESS)
    assert ndtr(-0.02 / np.sqrt(variance)) == pytest.approx(1 / 3, abs=0.01)
    assert rows("Luck")[1]["win_share"] == pytest.approx(1 / 3, abs=0.02)
    for seed in (2, 3):
        assert rows("Luck", seed=seed)[1]["win_share"] == pytest.approx(1 / 3, abs=0.06)


@claims("Luck", "Drag back through the draws", "The models never change", "The interval of the difference holds")
def test_the_draws_scatter_about_the_true_aucs():
    drawn = np.hstack([[mark.y for mark in marks("Luck", at, luck.AUCS, "point")] for at in positions("Luck")])
    assert drawn.mean(axis=1) == pytest.approx([0.8, 0.78], abs=0.005)
    assert list(along("Luck", 1, "wins")) == list(np.cumsum(drawn[1] > drawn[0])[19::20])
    assert intervals_holding_zero(400) > 0.85 * 400


@claims("Overfit", "20 predictors to 200 people, of whom 40", "an AUC of 0.75", "its AUC is over 0.80", "About 0.70")
@claims("Overfit", "a worse model that looks better", "a model averages an AUC of")
@EVERY_SEED
def test_a_small_study_makes_a_worse_model_that_looks_better(seed):
    own, new = overfitting.on_average(LESSONS["Overfit"].slider.start, seed).values()
    assert own["auc"] > 0.8
    assert own["slope"] == pytest.approx(1, abs=1e-3)
    assert new["auc"] == pytest.approx(0.7, abs=0.02)
    assert new["slope"] < 0.6


def test_overfitting_agrees_with_scikit_learn_and_the_closed_forms():
    rng, event, effects = np.random.default_rng(0), np.arange(200) < 40, np.full(20, gap(0.75) / np.sqrt(20))
    found = []
    for x in rng.normal(size=(60, 200, 20)) + np.outer(event, effects):
        slopes = LogisticRegression(C=np.inf).fit(x, event).coef_[0]
        signal, size = slopes @ effects, np.linalg.norm(slopes)
        found.append([roc_auc_score(event, x @ slopes), ndtr(signal / size / np.sqrt(2)), signal / size**2])
    own, new = rows("Overfit")
    error = np.std(found, axis=0) * np.sqrt(1 / 60 + 1 / overfitting.STUDIES)
    assert (abs([own["auc"], new["auc"], new["slope"]] - np.mean(found, axis=0)) < 3 * error).all()


@claims("Overfit", "the gap closes", "Riley's criteria ask for, the slope is about 0.9", "its risks are too extreme")
def test_the_gap_closes_as_the_study_grows():
    optimism, slopes = along("Overfit", 0, "auc") - along("Overfit", 1, "auc"), along("Overfit", 1, "slope")
    assert rises(-optimism[[0, 1, 3, 9]])
    assert 0 < optimism[-1] < optimism[0] / 5
    assert (slopes < 0.95).all()
    (riley,) = marks("Overfit", 200, overfitting.PANELS["slope"][0], "guide")
    assert np.interp(riley.x[0], positions("Overfit"), slopes) == pytest.approx(0.9, abs=0.03)


@claims("Cut", "an AUC of 0.80", "at its median", "About 0.71", "none wins back the AUC", "The AUC falls from")
@claims("Cut", "just either side of the cut", "Keep a measurement whole")
def test_every_cut_loses_discrimination():
    whole, cut = rows("Cut")
    assert (whole["auc"], cut["auc"], told_at_the_cut(50)["auc"]) == pytest.approx((0.8, 0.71, 0.71), abs=0.001)
    assert along("Cut", 1, "auc") == pytest.approx([told_at_the_cut(at)["auc"] for at in positions("Cut")], abs=1e-3)
    assert along("Cut", 1, "auc").max() < 0.73


@claims("Cut", "only near one threshold")
def test_a_cut_decides_well_only_near_the_risk_at_the_cut():
    for at in positions("Cut"):
        whole, cut = marks("Cut", at, DECISIONS, "line")
        loss, told = whole.y - cut.y, told_at_the_cut(at)
        useful = (whole.x > told["below"]) & (whole.x < told["above"])
        assert two_risks(at) == pytest.approx([told["below"], told["above"]], abs=0.002)
        assert loss.min() > -5e-4
        assert np.interp(told["true"], whole.x, loss) < 5e-4
        assert (loss[useful & (abs(whole.x - told["true"]) > 0.1)] > 0.002).all()


@claims("Oversample", "One patient in ten", "until they make up half", "Its risks become too high", "Its AUC is")
@claims("Oversample", "the wrong prevalence", "The oversampled model predicts")
@EVERY_SEED
def test_oversampling_multiplies_the_odds_and_leaves_the_auc(seed):
    plain, copied = rows("Oversample", seed=seed)
    assert plain["observed"] == pytest.approx(0.1)
    assert plain["mean_risk"] == pytest.approx(0.1, abs=0.01)
    assert copied["mean_risk"] > 3 * copied["observed"]
    assert copied["intercept"] - plain["intercept"] == pytest.approx(-np.log(9), abs=0.1)
    assert copied["auc"] == plain["auc"]


@claims("Oversample", "one copy, which is the data as they came", "to find more cases, lower the threshold")
def test_copies_only_move_the_threshold_along_the_same_curve():
    assert rows("Oversample", 1)[0] == rows("Oversample", 1)[1]
    for copies in positions("Oversample"):
        plain, copied = marks("Oversample", copies, ROC, "line")
        np.testing.assert_array_equal([plain.x, plain.y], [copied.x, copied.y])
    assert rises(along("Oversample", 1, "flagged"))


@claims("Leak", "pure noise", "then split into training and test sets", "Over 90%", "measures memory", "Copying first")
@claims("Leak", "Splitting first")
@EVERY_SEED
def test_oversampling_before_the_split_makes_noise_look_accurate(seed):
    honest, leaky = rows("Leak", seed=seed)
    assert honest["auc"] == pytest.approx(0.5, abs=0.05)
    assert honest["seen"] == 0
    assert min(leaky["accuracy"], leaky["auc"], leaky["seen"]) > 0.9


@claims("Leak", "Drag left to one copy", "honest accuracy looks good here")
def test_chance_alone_is_accurate_when_most_lack_the_outcome():
    assert rows("Leak", 1)[0] == rows("Leak", 1)[1]
    assert along("Leak", 0, "accuracy") == pytest.approx(0.9**2 + 0.1**2, abs=0.03)


@claims("Censoring", "five years is 30%", "nothing to do with their health", "leave out all who were lost", "Over 30%")
@claims("Censoring", "Kaplan-Meier finds", "Leaving them out", "its absence takes five years", "to 0, and all agree")
def test_ignoring_censoring_errs_as_competing_exponentials_say():
    falling_ill, leaving = -np.log1p(-dropout.TRUE_RISKS), -np.log1p(-positions("Censoring")[:, None] / 100)
    staying = np.exp(-falling_ill - leaving)
    seen, stayed = (falling_ill / (falling_ill + leaving) * (1 - staying)).mean(axis=1), staying.mean(axis=1)
    assert along("Censoring", 0, "true_risk") == pytest.approx(0.3)
    assert along("Censoring", 0, "observed") == pytest.approx(0.3, abs=0.002)
    assert along("Censoring", 1, "counted") / 5000 == pytest.approx(seen + stayed, abs=0.002)
    assert along("Censoring", 1, "observed") == pytest.approx(seen / (seen + stayed), abs=0.002)
    assert along("Censoring", 2, "observed") == pytest.approx(seen, abs=0.002)
    assert rows("Censoring")[1]["observed"] > 0.35
    assert rows("Censoring", 0) == [rows("Censoring", 0)[0]] * 3


@claims("Censoring", "even a true model will look miscalibrated")
def test_a_true_model_looks_calibrated_only_if_censoring_is_allowed_for():
    allowed, left_out, as_free = marks("Censoring", 50, dropout.CALIBRATION, "point")
    assert allowed.y == pytest.approx(allowed.x, abs=0.005)
    assert (left_out.y > 1.15 * left_out.x).all()
    assert (as_free.y < 0.85 * as_free.x).all()


@claims("IDI", "twice the spread, adding no information", "It is better", "knows nothing new", "Its IDI against")
@claims("IDI", "right of 1: the worse the model gets, the more the IDI likes it", "rewards overconfidence")
def test_stretching_gains_idi_while_the_brier_score_worsens():
    points, weights = np.polynomial.hermite_e.hermegauss(60)
    stretches, size = positions("IDI"), gap(0.8)
    ill, well = (expit(logit(0.2) + np.outer(stretches, size * points + side * size**2 / 2)) for side in (1, -1))
    apart = np.average(ill - well, axis=1, weights=weights)
    brier = np.average(0.2 * (1 - ill) ** 2 + 0.8 * well**2, axis=1, weights=weights)
    assert along("IDI", 1, "idi") == pytest.approx(apart - apart[stretches == 1], abs=2e-4)
    assert along("IDI", 1, "brier") == pytest.approx(brier, abs=2e-4)
    assert rises(apart)
    assert rises(brier[stretches >= 1])
    truth, stretched = rows("IDI")
    assert (stretched["auc"], stretched["slope"]) == pytest.approx((truth["auc"], 0.5), abs=0.002)
    assert stretched["idi"] > 0.1


@claims("Consensus", "look for people with a low blood marker", "gives a purer group", "Fewer people are flagged")
@claims("Consensus", "Compare rules at the same number flagged")
@EVERY_SEED
def test_most_of_what_consensus_gains_goes_at_the_same_number_flagged(seed):
    alone, together, matched = rows("Consensus", seed=seed)
    assert matched["flagged"] == together["flagged"] < 0.8 * alone["flagged"]
    assert together["ppv"] > alone["ppv"] + 0.04
    for metric in ("ppv", "marker"):
        assert abs(together[metric] - matched[metric]) < abs(together[metric] - alone[metric]) / 4


@claims("Consensus", "A lower marker is a purer group", "the gap in the first panel with that in the last")
@claims("Consensus", "consensus raises the PPV", "flags the same number of people")
def test_at_every_threshold_consensus_is_purer_and_a_stricter_model_matches_it():
    for percent in positions("Consensus"):
        alone, together, matched = rows("Consensus", percent)
        assert together["ppv"] > alone["ppv"]
        assert matched["flagged"] == together["flagged"]
        assert abs(together["marker"] - matched["marker"]) < (alone["marker"] - together["marker"]) / 4
    assert rises(along("Consensus", 0, "ppv"))
    assert rises(-along("Consensus", 0, "marker"))
