"""A recruitment plan on two pages, for a steering committee."""

from datetime import date
from pathlib import Path

import pandas as pd

from dashboard_core.files import write_file
from dashboard_core.report.content import Heading, Paragraph, Report
from dashboard_core.report.single import kind_of
from dashboard_core.report.web import to_html
from dashboard_core.screening import answer
from dashboard_core.screening.answer import amount, chance_words
from dashboard_core.screening.enrichment import ASSUMED, labels_of
from dashboard_core.screening.planner import Planner
from dashboard_core.screening.stages import stages_in_words, two_stages
from dashboard_core.tables.tested import tested_words
from dashboard_core.wording.words import interval_text, label_of

KINDS = ("docx", "html")
MOST_GROUPS = 8
Questions = tuple[float, float, float | None]
ALSO_ASSUMED = "Uptake is the same for cases and others, and in every wave. The test is perfect, and every case joins."


def plan_document(
    planner: Planner,
    kind: str,
    threshold: float | None = None,
    by: str | None = None,
    questions: Questions | None = None,
) -> bytes:
    """In one of the `KINDS`. `questions` has the numbers for `two_stages`, to set that beside the plan."""
    report = describe_plan(planner, threshold, by, questions)
    if kind == "html":
        return to_html(report)
    from dashboard_core.report.word import to_word

    return to_word(report, {})


def write_plan(
    planner: Planner,
    path: str | Path,
    threshold: float | None = None,
    by: str | None = None,
    questions: Questions | None = None,
) -> None:
    """As the Word or HTML file that the path's ending names."""
    content = plan_document(planner, kind_of(path, KINDS), threshold, by, questions)
    write_file(path, content, private=False)


def describe_plan(planner: Planner, threshold: float | None, by: str | None, questions: Questions | None) -> Report:
    results, plan = planner.people.results, answer.expected(planner.plan(threshold).iloc[0])
    assert results is not None
    model = f"{label_of(planner.held.name)} on {results.task.key.predictor_set}"
    report = Report("Recruitment plan", f"{results.task.key.outcome} · {model} · {date.today()}")
    is_likely = plan.chance_of_target >= planner.trial.chance
    report.add(Paragraph(answer.plan_in_words(planner, threshold), "The plan", "plain" if is_likely else "warning"))
    if progress := answer.progress_in_words(planner, threshold):
        report.add(Paragraph(f"{progress} That has cost {amount(plan.spent)}.", "Progress"))
    report.add(Heading("Inputs and costs", 2))
    note = f"{answer.about_ranges(plan)} Costs are in the currency of the inputs."
    if name := planner.people.file_name:
        note += f' The records are in "{name}".' if planner.has_every_record else f' The plan rests on "{name}".'
    report.add_cells("", "What was entered, and what to expect from here on", _figures(planner, plan), note)
    report.add(
        Heading("What it assumes", 2),
        *_bullets(
            answer.assumptions_in_words(planner, threshold),
            f'What the risks mean was measured in the study: {tested_words(results)}, with "{results.event_view.name}" '
            f"in {results.prevalence:.1%}. Taking the records to be just like them, with uptake known, the chance from "
            f"the start would be {chance_words(plan.chance_if_like_cohort)}.",
            ASSUMED if planner.follow_up else ALSO_ASSUMED,
        ),
    )
    # A quota is always shown by its own groups.
    if by := planner.people.quota.by if planner.people.quota else by or planner.grouping():
        table = planner.reach(threshold, by)
        shown = table.nlargest(MOST_GROUPS, "share_of_records").sort_index()
        rest = f"The {MOST_GROUPS} largest of {len(table)} groups. " * (len(table) > MOST_GROUPS)
        report.add(Heading("Who is reached", 2), Paragraph(answer.who_in_words(planner, threshold, by)))
        report.add_table(
            "", f'By "{by}"', shown, note=f"{rest}Cases found and sensitivity are those that the risks imply."
        )
    if questions:
        cost, response, after = (*questions, None)[:3]
        come = after or planner.trial.uptake
        terms = f"A question costs {cost:g}, {response:.0%} answer, and {come:.0%} of those then invited come."
        words = stages_in_words(planner, two_stages(planner, *questions))
        report.add(Heading("The alternative: questions first", 2), Paragraph(f"{terms} {words}"))
    report.add(Heading("When to stop or change course", 2), *_bullets(*_course(planner, threshold, plan)))
    report.add(Heading("Approval", 2), Paragraph(f"Signed {'_' * 40} on {'_' * 16}"))
    return report


def _bullets(*lines: str) -> list[Paragraph]:
    return [Paragraph(line, style="bullet") for line in lines if line]


def _course(planner: Planner, threshold: float | None, plan: pd.Series) -> list[str]:
    if planner.follow_up:
        return [
            f"Stop inviting once {amount(plan.participants_for_chance) or 'all who come'} are enrolled.",
            "Plan again if uptake falls outside the range above, or events come more slowly than expected.",
        ]
    if not planner.outlook.wanted:
        return ["Stop: the target is met."]
    sampling = "Sensitivity can be checked only by also testing a random sample from below the threshold."
    return [
        *answer.course_in_words(planner, threshold),
        f"Enter each wave's numbers before sending the next. {sampling * (not planner.sample)}".strip(),
    ]


def _figures(planner: Planner, plan: pd.Series) -> pd.DataFrame:
    trial, labels = planner.trial, labels_of(planner.follow_up is not None)
    inputs = {
        "Events wanted" if planner.follow_up else "True cases to enrol": f"{trial.target:,}",
        "Records": f"{trial.records:,}",
        "Eligible": f"{100 * trial.eligible:g}%",
        "Prevalence": f"{100 * trial.prevalence:g}%" if trial.prevalence else "From the risks",
        "Uptake guessed": f"{100 * trial.uptake:g}%",
        "Cost of an invitation": f"{trial.invite_cost:,.10g}",
        "Cost of enrolling one" if planner.follow_up else "Cost of a test": f"{trial.test_cost:,.10g}",
        "Cost of a participant": f"{trial.participant_cost:,.10g}",
        "Chance wanted": f"{100 * trial.chance:g}%",
    }
    figures = {
        "Records flagged": amount(plan.flagged_records),
        **{label: interval_text(key, *plan[[key, f"{key}_lower", f"{key}_upper"]]) for key, label in labels.items()},
        "Budget for the chance wanted": amount(plan.cost_for_chance),
        "Cost if all the flagged are invited": amount(plan.cost_if_all_invited),
        "Chance of the target": chance_words(plan.chance_of_target),
    }
    rows = [[*left, name, value or "—"] for left, (name, value) in zip(inputs.items(), figures.items(), strict=True)]
    return pd.DataFrame(rows, columns=["Input", "Entered", "Figure", "Expected"])
