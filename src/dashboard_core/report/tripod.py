"""The TRIPOD+AI items, in our own words: where a report helps with each, and what only the author can supply."""

from typing import NamedTuple

import pandas as pd

from dashboard_core.report.content import LEFT_TO_AUTHOR, Figure, Heading, Paragraph, Report, Table

CITATION = "Collins GS et al. TRIPOD+AI statement. BMJ 2024;385:e078378"
MOST_LABELS = 6


class Item(NamedTuple):
    """`places` are headings, or names of tables and charts. `rest` is what remains once the report has any of them."""

    number: str
    topic: str
    task: str
    places: tuple[str, ...] = ()
    rest: str = ""


PREPARATION = "Missing data and preparation"
ITEMS = (
    Item("1", "Title", "Name the kind of study, its population and its outcome."),
    Item("2", "Abstract", "Write it to the checklist for abstracts."),
    Item("3a", "Background", "Say why a model is needed, and which ones exist."),
    Item("3b", "Intended use", "Say whom it is for, who will use it, and at what point in care."),
    Item("3c", "Inequalities", "Note what is known of unequal health between groups."),
    Item("4", "Objectives", "State them: development, evaluation or both."),
    Item("5a", "Data sources", "Say where the data came from and whom they represent."),
    Item("5b", "Dates", "Give the dates of recruitment and follow-up."),
    Item("6a", "Setting", "Describe it, with the centres."),
    Item("6b", "Eligibility", "", ("Data and participants",), "Add the criteria applied before the file was made."),
    Item("6c", "Treatments", "Say which were given and how the analysis dealt with them."),
    Item(
        "7",
        "Data preparation",
        "Describe cleaning and checks.",
        ("Preparing the file", "Checks before training", PREPARATION),
        "Add earlier cleaning and checks.",
    ),
    Item(
        "8a",
        "Outcome",
        "",
        ("Outcome", "Follow-up and censoring"),
        "Add its timing, its assessment, and why it was chosen.",
    ),
    Item("8b", "Outcome assessors", "Describe them, if the outcome takes judgement."),
    Item("8c", "Blinding of the outcome", "Say whether its assessors were blinded."),
    Item("9a", "Choice of predictors", "If you built the model, explain it.", ("Predictors",), "Give the reasons."),
    Item("9b", "Predictors", "Define each.", ("Predictors",), "Add how and when each was measured, and any blinding."),
    Item("9c", "Predictor assessors", "Describe them, if a predictor takes judgement."),
    Item("10", "Sample size", "Justify it.", ("Sample size",), "Justify the size, for testing as well as training."),
    Item("11", "Missing data", "Say why data were missing.", (PREPARATION,), "Say why data were missing."),
    Item("12a", "Use of the data", "", ("Validation",)),
    Item("12b", "Handling of predictors", "If you built the model, describe it.", (PREPARATION,)),
    Item("12c", "Model building", "", ("Models", "Validation", "tuners"), "Say why these models were chosen."),
    Item("12d", "Clusters", "Say how differences between centres were handled, if at all.", ("sites",)),
    Item("12e", "Measures", "", ("Measures of performance",), "Say why they suit the question."),
    Item("12f", "Updating", "Describe any recalibration done elsewhere.", ("recalibration",)),
    Item("12g", "Calculation of risks", "", ("Models", "Software"), "Add the source of any existing risks."),
    Item("13", "Class imbalance", "Describe any rebalancing.", (PREPARATION,), "If classes were rebalanced, say why."),
    Item(
        "14", "Fairness", "Say how it was addressed.", ("subgroups",), "Say why these groups, and what else was done."
    ),
    Item("15", "Model output", "", ("Measures of performance", "classification"), "Justify any thresholds."),
    Item(
        "16",
        "Training against evaluation",
        "Say how the two sets of data differ, if they do.",
        ("case_mix",),
        "Add differences in setting, eligibility and definitions.",
    ),
    Item("17", "Ethics", "Name the approving body, and describe consent or its waiver."),
    Item("18a", "Funding", "Name the funders and their role."),
    Item("18b", "Conflicts of interest", "Declare them."),
    Item("18c", "Protocol", "Say where it is, or that there was none."),
    Item("18d", "Registration", "Give the register and number, or say that there was none."),
    Item("18e", "Data sharing", "Say whether and how the data can be had."),
    Item("18f", "Code sharing", "", ("versions", "Study design"), "Say where readers can get the design and software."),
    Item("19", "Patients and the public", "Say how they were involved, or that they were not."),
    Item(
        "20a",
        "Participant flow",
        "",
        ("flow", "cumulative_incidence"),
        "Add earlier exclusions, and any follow-up not given.",
    ),
    Item("20b", "Characteristics", "Describe the participants.", ("table_one",), "Add dates and treatments."),
    Item("20c", "Case mix", "For an evaluation, compare with the development data.", ("case_mix",)),
    Item("21", "People and events", "", ("flow",)),
    Item(
        "22",
        "The full model",
        "Say where the model can be had, and on what terms.",
        ("Equation",),
        "Share other models as a model file, and state the terms of use.",
    ),
    Item(
        "23a", "Performance", "", ("performance", "calibration", "subgroups"), "Check that key subgroups are covered."
    ),
    Item("23b", "Performance by cluster", "Report it, if it was examined.", ("sites",)),
    Item("24", "Results of updating", "Report them, if a model was updated.", ("recalibration",)),
    Item("25", "Interpretation", "Weigh the results, and their fairness, against earlier work."),
    Item("26", "Limitations", "", ("Cautions",), "Discuss bias, uncertainty and how far the results carry."),
    Item("27a", "Poor inputs", "Say how missing or doubtful values should be handled in practice."),
    Item("27b", "Users", "Say what users must do, and the skill that it takes."),
    Item("27c", "Next steps", "Say what research should follow."),
)


def add_checklist(report: Report) -> None:
    places, rows = _places(report), []
    for item in ITEMS:
        found = list(dict.fromkeys(label for place in item.places for label in places.get(place, ())))
        where = "; ".join(found[:MOST_LABELS]) + "; and others" * (len(found) > MOST_LABELS)
        rows.append((item.number, item.topic, where, item.rest if found else item.task))
    report.add(
        Heading("TRIPOD+AI items", 2),
        Paragraph(
            f"This list helps with writing a paper to the TRIPOD+AI guideline ({CITATION}). It is no claim of "
            "compliance. The items are paraphrased, so fill in the official checklist for a submission."
        ),
    )
    cells = pd.DataFrame(rows, columns=["Item", "Topic", "In this report", LEFT_TO_AUTHOR])
    report.add_cells("tripod", "What this run can answer, and what it cannot", cells)


def _places(report: Report) -> dict[str, list[str]]:
    """A heading counts only if the run had something to put under it."""
    places: dict[str, list[str]] = {}
    for block, following in zip(report.blocks, [*report.blocks[1:], None], strict=True):
        if isinstance(block, Table | Figure):
            places.setdefault(block.name, []).append(block.label)
        elif isinstance(block, Heading) and isinstance(following, Paragraph) and following.style != "author":
            title = block.text.partition(":")[0]
            places[title] = [f"“{title}”"]
    return places
