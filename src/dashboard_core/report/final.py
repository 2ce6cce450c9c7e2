"""The final model in a report: its methods, and its results."""

from collections.abc import Iterator

from dashboard_core.catalogue import TABLES
from dashboard_core.evaluation.results import Results
from dashboard_core.explain.chi_squared import WHOLE
from dashboard_core.explain.effects import PEOPLE_AVERAGED
from dashboard_core.explain.ratios import ratios_of
from dashboard_core.learners import model_label
from dashboard_core.report.content import Heading, Paragraph, Report
from dashboard_core.report.source import ReportSource, main_views
from dashboard_core.study.final import Final
from dashboard_core.wording.words import word

MOST_EFFECTS = 6


def methods(source: ReportSource) -> Iterator[Paragraph]:
    finals = [(results, final) for results in source.tasks if (final := source.study.final(results.task))]
    for results, final in finals:
        yield Paragraph(final.method, source.name_of(results))
    families = {final.model.learner.family for _, final in finals}
    if "regression" in families:
        yield Paragraph(
            "A predictor's effect on risk was drawn with the others at their median or commonest level, and if "
            "unpenalised with a pointwise 95% band by the delta method. Its share of the chi-squared is the Wald "
            "statistic of all its terms, interactions included, over that of the whole model. Ratios and tests are "
            "from before any shrinkage, and the tests use the covariance pooled over any imputations."
        )
    if families - {"regression"}:
        yield Paragraph(f"Effects on risk are partial dependence, averaged over up to {PEOPLE_AVERAGED} random rows.")


def what_it_is(final: Final) -> str:
    shrunk = f", and its coefficients were multiplied by {final.shrinkage[0]:.3f}" if final.shrinkage else ""
    return f"The final model is {model_label(final.source)}, fitted on everyone{shrunk}."


def add_final(report: Report, source: ReportSource, results: Results, level: int) -> None:
    if not (final := source.study.final(results.task)):
        return
    own = results.only(final.source)
    report.add(Heading("The final model", level), Paragraph(" ".join([what_it_is(final), *final.notes])))
    report.add_table("final", source.titled(TABLES["final"].title, results), source.table("final", own), ("model",))
    if not source.in_detail:
        return
    title = source.titled(f"{word(ratios_of(final.model)).label} of the final model", results)
    note = "Adjusted for the other predictors. These are associations, not causes."
    report.add_table("final_ratios", title, source.table("final_ratios", own), ("model",), note)
    tests, viewed = source.table("chi_squared", own), main_views(own)[-1]
    source.draw(report, "chi_squared", own, tests)
    effects = source.table("effects", viewed)
    drawn = effects["predictor"].unique().tolist()
    leading = [name for name in dict.fromkeys(tests["predictor"][tests["terms"] == WHOLE]) if name in drawn]
    for name in (leading or drawn)[:MOST_EFFECTS]:
        source.draw(report, "effect", viewed, effects, f"Effect of {name} in the final model", predictor=name)
