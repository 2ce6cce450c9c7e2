"""The methods' words for what was measured in the held-out risks, and how models were compared."""

from dashboard_core.explain.imputed import sets_for
from dashboard_core.explain.over_time import assumes_proportional_hazards
from dashboard_core.explain.permutation import MOST_PEOPLE
from dashboard_core.explain.ratios import ratios_of
from dashboard_core.learners import model_label
from dashboard_core.phrases import listed
from dashboard_core.recipes.chained import DONORS, FIRST_ROUNDS, LARGEST_SHARE_FILLED_ONCE, ROUNDS_BETWEEN
from dashboard_core.report.content import Paragraph, Paragraphs
from dashboard_core.report.source import ReportSource
from dashboard_core.sharing.equation import has_equation
from dashboard_core.stats.improvement import RESAMPLES
from dashboard_core.stats.loess import DEFAULT_SPAN
from dashboard_core.stats.metrics import AUC_INTERVALS, SLOPE_METHODS
from dashboard_core.tables.likelihood_ratio import smaller_task
from dashboard_core.tables.verdict import LEAST_FLAW
from dashboard_core.wording.words import number_words


def characteristics(source: ReportSource) -> Paragraphs:
    yield Paragraph(
        "Participants were described by means with standard deviations and by counts with percentages. Groups were "
        "compared by standardised mean differences (Yang and Dalton 2012), averaged over pairs if there were several."
        + " People censored before the horizon were described, but were in no comparison."
        * source.study.spec.has_follow_up
    )


def performance(source: ReportSource) -> Paragraphs:
    spec = source.study.spec
    interval = spec.auc_interval if any(each.observed.sampling.is_plain for each in source.tasks) else "delong"
    words = (
        "Discrimination was measured by the area under the ROC curve (AUC), with an interval by "
        f"{AUC_INTERVALS[interval].method}, and by average precision."
    )
    if source.has_risks:
        words += (
            " Calibration was judged by the ratio of observed to expected events (O:E), the calibration intercept "
            "(calibration-in-the-large, with the slope fixed at 1), the calibration slope "
            f"({SLOPE_METHODS[spec.slope_method].method}), the integrated calibration index (ICI) and a loess curve "
            f"(span {DEFAULT_SPAN:g}). Overall accuracy was measured by the Brier score and log loss."
        )
    yield Paragraph(words)


def decisions(source: ReportSource) -> Paragraphs:
    if source.has_risks and source.in_detail:
        yield Paragraph(
            "People were flagged if their risk was at or above a threshold. Sensitivity, specificity and predictive "
            f"values, with Wilson intervals, are given at {_thresholds(source)}. Clinical usefulness was judged by net "
            "benefit over a range of thresholds, against acting on everyone and on no one."
        )


def _thresholds(source: ReportSource) -> str:
    if not source.thresholds:
        where = " in development" * bool(source.validations)
        return f"thresholds of 50% and of the rounded prevalence{where}, which were not chosen on clinical grounds"
    chosen = listed([number_words("threshold", each) for each in source.thresholds])
    return f"{'thresholds' if len(source.thresholds) > 1 else 'a threshold'} of {chosen}"


def classes(source: ReportSource) -> Paragraphs:
    if any(results.view is None for results in source.tasks):
        ordered = any(results.task.target.ordered for results in source.tasks)
        yield Paragraph(
            "With more than two classes, models were ranked by log loss over all classes and compared by a paired "
            "test of it. Their AUC is the mean of each class's against the rest, and their Brier score the sum over "
            "the classes. A person's predicted class was their likeliest. Each class was also judged against the rest."
            + " Ordered grades were judged by the ranked probability score too, and as each grade or worse."
            * ordered
        )


def comparisons(source: ReportSource) -> Paragraphs:
    sentences, compared = [], [task for each in source.cohorts for task in each.tasks if len(task.models) > 1]
    if compared:
        references = " or ".join(dict.fromkeys(model_label(results.reference) for results in compared))
        sentences.append(f"Models were compared with {references} on the same people.")
    if any(results.view for results in compared):
        sentences.append("Differences in AUC had DeLong's paired test.")
        if source.has_risks:
            is_plain = any(results.observed.sampling.is_plain for results in compared)
            resampled = f", whose interval came from {RESAMPLES:,} paired bootstrap samples" * is_plain
            sentences.append(
                "Differences in Brier score are given too, with the integrated discrimination improvement "
                f"(IDI){resampled}."
            )
    if any(len(results.models) > 2 for results in compared):
        sentences.append(
            "The leading model was picked after seeing the results, so Holm's method adjusted p-values for every pair "
            "of models, in the summary and the tables alike. Intervals were not adjusted."
        )
    if any(map(smaller_task, source.tasks)):
        sentences.append(
            "The added value of a predictor set was each model's paired difference from itself on the next smaller "
            "set, among those tested with both, with Holm's adjustment over the models. Where one set holds the "
            "other, this test is conservative."
        )
    if any(len(source.table("likelihood_ratio", results)) for results in source.tasks):
        sentences.append(
            "So nested sets also had a likelihood-ratio test on everyone in both, between unpenalised regressions "
            "(with follow-up, Cox regressions for the event) with the same curves, and gaps filled by the median or "
            "commonest level. Any weights or repeated people had Rao and Scott's second-order adjustment."
        )
    if len(source.tasks) > 1:
        sentences.append("No adjustment was made for the number of outcomes, predictor sets or cohorts.")
    if source.has_risks:
        sentences.append(
            "The summary calls a model miscalibrated if the interval of its intercept or slope excluded the ideal "
            f"value and the estimate missed it by more than {LEAST_FLAW:g}."
        )
    yield Paragraph(" ".join(sentences) or "There was one score, so no models were compared.")


def predictors(source: ReportSource) -> Paragraphs:
    if not (models := [fit.model for fit in source.fits if fit.developments]) or not source.in_detail:
        return
    some = f", or a random {MOST_PEOPLE:,} of them," * any(each.rows.size > MOST_PEOPLE for each in source.tasks)
    words = f"A predictor's importance was the rise in log loss among those tested{some} when its values were shuffled."
    if kinds := sorted({ratios_of(model).replace("_", " ") for model in models if has_equation(model)}):
        words += (
            f" {' and '.join(kinds).capitalize()} are in the predictors' own units, from the rows that trained the "
            "model. Only unpenalised estimates have (Wald) intervals, and their p-values are not adjusted."
        )
        if "hazard ratios" in kinds and any(each.competing for each in source.study.spec.outcomes):
            words += " With a competing event, hazard ratios are cause-specific, not Fine and Gray's."
    if any(map(assumes_proportional_hazards, source.fits)):
        words += (
            " Proportional hazards were checked by a score test of each predictor's product with time, on the "
            "Kaplan-Meier scale (Grambsch and Therneau 1994)."
        )
    yield Paragraph(words)


def imputation(source: ReportSource) -> Paragraphs:
    sets = {
        each: max(sets_for(each, fit.name) if fit.developments else 1 for fit in each.fits) for each in source.tasks
    }
    if not (imputed := [each.task.target for each, count in sets.items() if count > 1]):
        return
    outcome = "the outcome" + (
        " (for time to an event, its indicator and Nelson-Aalen cumulative hazard; White and Royston 2009)"
        * any(target.follow_up for target in imputed)
    )
    samplings = [target.everyone.sampling.enrolled for target in imputed]
    yield Paragraph(
        f"Where more than {LARGEST_SHARE_FILLED_ONCE:.0%} of its training rows had a missing predictor, an unpenalised "
        f"regression's ratios were estimated by multiple imputation, assuming that values were missing at random. "
        f"Chained equations drew {max(sets.values())} sets, one every {ROUNDS_BETWEEN} rounds after the first "
        f"{FIRST_ROUNDS}, from the model's other terms and {outcome}: numbers by local residual draws from "
        f"{DONORS} donors matched on their predicted mean, rounded to the nearest observed value, and categories by "
        "logistic regression. "
        + "The logarithm of the sampling weight was a further term. " * any(each.is_weighted for each in samplings)
        + "Rows of one person were imputed as if independent. " * any(each.has_repeats for each in samplings)
        + "Estimates were pooled by Rubin's rules, with Barnard and Rubin's (1999) degrees of freedom, and are shown "
        "beside those of the complete cases. No held-out risk used these imputations."
    )


def intervals(source: ReportSource) -> Paragraphs:
    words = "Intervals are 95% and tests two-sided."
    if any(results.task.method == "cv" for results in source.tasks):
        words += (
            " Under cross-validation, the held-out risks of all K folds were judged together, and the variance of a "
            "calibration slope or of a difference between models was multiplied by 1 + K / (K - 1) (Nadeau and Bengio "
            "2003). For one model's other measures, the addition was scaled by the share of the standard deviation of "
            "its log odds that came from the choice of training rows."
        )
    yield Paragraph(words)
