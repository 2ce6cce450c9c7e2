"""What did each tuner try, and what did that buy?"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from dashboard_core.evaluation.results import Results
from dashboard_core.learners import learner
from dashboard_core.learners.tuning.trial import Settings, Trial
from dashboard_core.learners.unpenalised import ROWS_FOR_A_TERM
from dashboard_core.phrases import listed
from dashboard_core.spec import Candidate
from dashboard_core.stats.metrics import METRICS
from dashboard_core.study.study import Development, Fit
from dashboard_core.tables.rows import from_rows

SETTING = "setting_"
OUT_OF_BAG = "Tuning-fold score: out of bag, from the trees that did not see each row, in place of folds."
DRAFT = "A quick draft with fewer {}, which tends to score a little worse. The best was then fitted in full."
TOO_FEW_FOR_CURVES = f"they would have left under {ROWS_FOR_A_TERM} people a term"
PASSED_OVER = "It beat the chosen trial by too little to tell from luck, so the search did not take it."


def setting_labels(algorithm: str) -> dict[str, str]:
    return {name: setting.label for name, setting in learner(algorithm).all_hyperparameters.items()}


def what_drafts_lack(fit: Fit) -> str:
    return listed(list(fit.model.learner.draft(fit.model.settings)))


def drafts(fit: Fit) -> tuple[Trial, ...]:
    """The trials that compared settings on a smaller model than the one kept."""
    assert fit.candidate is not None
    tried, kept = fit.developments[-1].trials, fit.model.settings
    shrunk = learner(fit.candidate.algorithm).draft(kept) if tried else {}
    shrunk_names = [name for name in shrunk if len(fit.candidate.settings.get(name, ())) <= 1]
    return tuple(
        trial for trial in tried if any(trial.settings.get(name, 0) < kept.get(name, 0) for name in shrunk_names)
    )


def was_too_small_for_curves(candidate: Candidate, development: Development) -> bool:
    """A search that may use curves starts with them, so one that never tried them could not afford to."""
    return "curves" not in candidate.settings and {each.settings.get("curves") for each in development.trials} == {0}


def trials(results: Results) -> pd.DataFrame:
    """Every trial for the model kept for scoring: the settings that vary in words, and each as `setting_NAME`."""
    rows = []
    for fit, candidate, tried in _searches(results):
        best = tried[0]
        varied = {name for trial in tried for name, value in trial.settings.items() if value != best.settings.get(name)}
        winner, drafted = _chosen(fit, tried), drafts(fit)
        for number, trial in enumerate(tried, start=1):
            best = trial if trial.loss < best.loss else best
            note = PASSED_OVER * (candidate.tuner.method == "adaptive" and trial.loss < winner.loss)
            rows.append(
                {"model": fit.name, "trial": number, "generation": trial.generation, "tuned_on": candidate.tuner.metric}
                | {"score": trial.score, "best_so_far": best.score, "chosen": trial is winner, "seconds": trial.seconds}
                | {"settings": settings_words(candidate, trial.settings, varied), "left_out": ", ".join(trial.left_out)}
                | {"note": DRAFT.format(what_drafts_lack(fit)) if trial in drafted else note}
                | {SETTING + name: value for name, value in trial.settings.items()}
            )
    settings = dict.fromkeys(name for row in rows for name in row if name.startswith(SETTING))
    columns = "model trial generation tuned_on score best_so_far chosen seconds settings left_out note"
    return from_rows(rows, " ".join([columns, *settings]))


def tuners(results: Results) -> pd.DataFrame:
    """`score` is what the search sought, which flatters it; `test_log_loss` is from held-out people."""
    rows = []
    for fit, candidate, tried in _searches(results):
        best, folds = _chosen(fit, tried), fit.developments[-1].folds_used(results.study.spec.validation)
        is_straight = was_too_small_for_curves(candidate, fit.developments[-1])
        note = f"Curves were not tried, as {TOO_FEW_FOR_CURVES}." * is_straight
        rows.append(
            {
                "model": fit.name,
                "tuner": candidate.tuner.method if len(tried) > 1 or (best.settings and not is_straight) else "none",
                "tuned_on": candidate.tuner.metric,
                "score": best.score,
            }
            | {"test_log_loss": results.all_classes(fit.name).measure(METRICS["log_loss"]).value}
            | {
                "trials": len(tried),
                "fits": len(tried) * (folds or 1),
                "seconds": sum(trial.seconds for trial in tried),
            }
            | {"settings": settings_words(candidate, fit.model.settings), "note": note if folds else OUT_OF_BAG}
        )
    return from_rows(rows, "model tuner tuned_on score test_log_loss trials fits seconds settings note")


def generations(results: Results) -> pd.DataFrame:
    genetic = [search for search in _searches(results) if search[1].tuner.method == "genetic"]
    metrics = {fit.name: candidate.tuner.metric for fit, candidate, _ in genetic}
    return fitness_by_generation({fit.name: tried for fit, _, tried in genetic}, metrics)


def fitness_by_generation(searches: Mapping[str, Sequence[Trial]], tuned_on: Mapping[str, str]) -> pd.DataFrame:
    """The best and mean score of each generation's population. It needs no study, so it can follow a live search."""
    rows = []
    for name, tried in searches.items():
        for generation in range(max((max(trial.generation, trial.survived) for trial in tried), default=-1) + 1):
            so_far = [trial for trial in tried if trial.generation <= generation]
            alive = [trial for trial in so_far if generation <= max(trial.survived, trial.generation)]
            if alive := [trial for trial in alive if np.isfinite(trial.loss)]:
                rows.append(
                    {"model": name, "generation": generation, "tuned_on": tuned_on.get(name, "log_loss")}
                    | {"best": min(alive, key=lambda trial: trial.loss).score}
                    | {"mean": np.mean([trial.score for trial in alive])}
                    | {"trials": len(so_far), "seconds": sum(trial.seconds for trial in so_far)}
                )
    return from_rows(rows, "model generation tuned_on best mean trials seconds")


def _searches(results: Results) -> list[tuple[Fit, Candidate, tuple[Trial, ...]]]:
    return [
        (fit, fit.candidate, fit.developments[-1].trials)
        for fit in results.fits
        if fit.candidate and fit.developments and fit.developments[-1].trials
    ]


def _chosen(fit: Fit, tried: Sequence[Trial]) -> Trial:
    """By its settings, since a draft with few trees may score a little better than the whole forest."""
    return min(tried, key=lambda trial: (trial.settings != fit.model.settings, trial.loss))


def settings_words(candidate: Candidate, settings: Settings, only: Collection[str] = ()) -> str:
    settings = {name: value for name, value in settings.items() if name in only or not only}
    known = learner(candidate.algorithm).all_hyperparameters
    words = (known[name].words(value) if name in known else f"{name} {value:.4g}" for name, value in settings.items())
    return "; ".join(words) or "Nothing to tune"
