"""The command that plans a trial's recruitment."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_core.files import write_file
from dashboard_ui.cli.matching import NUMBERS, matched_file, matching_options, repeats_option
from dashboard_ui.cli.output import prints, show, to_terminal
from dashboard_ui.cli.shared import FILE, check_output, given, note, options, task_options
from dashboard_ui.cli.use import keep_option, voter_options

if TYPE_CHECKING:
    import pandas as pd

    from dashboard_core.api import Study

NEEDED = ("model", "target", "uptake", "invite_cost", "test_cost")
OF_THE_PLAN = (
    *NEEDED,
    *("outcome", "predictor_set", "cohort", "class_name", "voters", "at_least", "records", "participant_cost"),
    *("eligible", "prevalence", "chance", "drift", "uptake_doubt", "threshold", "by", "equal_sensitivity", "sample"),
)


def _number(name: str, help: str) -> Any:
    return click.option(name, type=float, help=help)


trial_options = options(
    click.option("--records", type=int, help="Records that can be searched. With --file, it is then a sample of them."),
    click.option("--target", type=int, help="True cases to enrol, or events wanted by the horizon."),
    _number("--uptake", "The share of the invited who come, such as 0.25."),
    _number("--invite-cost", "The cost of one invitation."),
    _number("--test-cost", "The cost of one test, or of one enrolment visit."),
    _number("--participant-cost", "The cost of one participant. 0 by default."),
    _number("--eligible", "The share of the records that are eligible. 1 by default."),
    _number("--prevalence", "The prevalence in those records. That of the study by default."),
    _number("--chance", "The chance of the target that a recommended plan needs. 0.8 by default."),
    _number("--drift", "A multiple of the drift measured between settings. 1 by default."),
    click.option(
        "--validation", type=FILE, multiple=True, help="An external validation of STUDY, to measure drift by."
    ),
    _number("--uptake-doubt", "How far out the uptake may be, as a share of it. 0.2 by default."),
    _number("--threshold", "Give the plan at this threshold instead of the recommended one."),
    click.option("--file", type=FILE, help="Plan from your own records."),
    click.option("--wave", type=NUMBERS, multiple=True, metavar="INVITED,TESTED,CASES", help="Each wave so far."),
    click.option(
        "--sample", type=NUMBERS, metavar="THRESHOLD,INVITED[,TESTED,CASES]", help="A random sample from below it."
    ),
    click.option("--by", metavar="COLUMN", help="The grouping to describe. The most uneven by default."),
    click.option("--least-share", type=(str, float), multiple=True, metavar="GROUP SHARE", help="Of the list."),
    click.option("--equal-sensitivity", is_flag=True, help="Give each group the threshold that makes it equal."),
)
other_tables = options(
    click.option("--reach", is_flag=True, help="Print who is reached, in place of the plan."),
    _number("--question-cost", "Compare plans that ask questions first, at this cost for each."),
    _number("--response", "The share who answer the questions, such as 0.6."),
    _number("--uptake-after", "The uptake of those who answered. The same as --uptake by default."),
    _number("--effect", "Compare the trial designs, for this standardised effect in true cases."),
    click.option("--endpoint-risks", type=NUMBERS, help="Or for these risks without and with treatment."),
    _number("--hazard-ratio", "Or, where the outcome is time to an event, for this effect on it."),
    _number("--power", "For the designs. 0.8 by default."),
    _number("--alpha", "For the designs, two-sided. 0.05 by default."),
    _number("--effect-in-others", "For the designs, as a share of that in true cases. 0 by default."),
)
outputs = options(
    click.option("--list", "wave_list", type=FILE, help="Write the people of the next wave to this CSV file."),
    click.option("--sample-list", type=FILE, help="Write the people of the sample to this CSV file."),
    click.option("--document", type=FILE, help="Write the plan on two pages, as NAME.docx or NAME.html."),
    click.option("--save", metavar="NAME", help="Keep the plan in STUDY. Its model files then carry the threshold."),
    click.option("--plan", "earlier", metavar="NAME", help="Start from a saved plan. Any --wave is added to its own."),
)


@click.command()
@click.argument("study", type=FILE)
@click.option("--model", help="The model's name, or consensus.")
@voter_options
@trial_options
@other_tables
@outputs
@prints()
@task_options
@keep_option
@matching_options
@repeats_option
def screen(study: Path, save: str | None, earlier: str | None, reach: bool, **typed: Any) -> None:
    """Print the cheapest plan that is likely to fill a trial, and say what it assumes and whom it reaches."""
    endpoint = {name: typed.pop(name) for name in ("effect", "hazard_ratio", "power", "alpha", "effect_in_others")}
    endpoint = given({**endpoint, "risks": typed.pop("endpoint_risks")})
    questions = typed.pop("question_cost"), typed.pop("response"), typed.pop("uptake_after")
    if questions[:2].count(None) == 1:
        raise InputError("A plan with questions needs both --question-cost and --response.")
    asks = None not in questions[:2]
    if reach + asks + bool(endpoint) > 1:
        raise InputError("Ask for one table at a time: --reach, the questions, or the designs.")
    paths = given({name: typed.pop(name) for name in ("wave_list", "sample_list", "document")})
    for path in paths.values():
        check_output(path, study, typed["file"])
    if isinstance(opened := api.open_study_or_models(study), api.ModelSet):
        raise InputError("A plan is worked out from held-out risks, which a model file leaves out. Give the study.")
    chosen, notes = _options(opened, study, earlier, typed), list[str]()
    threshold, by = chosen.pop("threshold", None), chosen.get("by")
    planner = api.planner_for(opened, notes=notes, **chosen)
    if earlier:
        api.require_to_follow(api.plan_options(opened, earlier), planner)
    table = planner.plan(threshold)
    if endpoint:
        table = planner.designs(table["threshold"].item(), api.Endpoint(**endpoint))
    notes += [each(planner, threshold) for each in (api.plan_in_words, api.progress_in_words, api.assumptions_in_words)]
    notes += [api.who_in_words(planner, threshold, by), *api.course_in_words(planner, threshold)]
    if asks:
        notes.append(api.stages_in_words(planner, table := api.two_stages(planner, *questions)))
    lists: dict[str, Callable[[], pd.DataFrame]] = {
        "wave_list": partial(planner.next_wave, threshold),
        "sample_list": planner.sampled,
    }
    lines = {
        paths[name]: api.csv_lines(make().astype({"note": "str"}), True)
        for name, make in lists.items()
        if name in paths
    }
    changed = None if save is None else api.with_saved_plan(opened, save, planner, threshold, earlier or "")
    if "document" in paths:
        api.write_plan(planner, paths["document"], threshold, by, questions if asks else None)
    for path, content in lines.items():
        write_file(path, content, private=True)
    if changed:
        api.save_study(changed, study)
    for each in filter(
        None, [*notes, *(f"Saved {path}." for path in paths.values()), save and f'Saved the plan "{save}".']
    ):
        note(each)
    _print(planner.reach(threshold, by) if reach else table)


def _options(opened: Study, study: Path, earlier: str | None, typed: dict[str, Any]) -> dict[str, Any]:
    """Those of `screen` in Python: a saved plan's, then what was typed."""
    chosen = api.plan_options(opened, earlier) if earlier else {}
    if typed["least_share"] or typed["equal_sensitivity"]:
        chosen |= {"least_shares": dict(typed["least_share"]), "equal_sensitivity": False}
    chosen |= given({name: typed.pop(name) for name in OF_THE_PLAN})
    if missing := [name for name in NEEDED if name not in chosen]:
        raise click.UsageError(f"Missing option '--{missing[0].replace('_', '-')}'.")
    chosen["waves"] = [*chosen.get("waves", ()), *typed["wave"]]
    chosen["validations"] = [api.open_study(path) for path in typed["validation"]]
    if file := typed["file"]:
        task = {name: chosen.get(name) for name in ("outcome", "predictor_set", "cohort")}
        models = api.choose_voters(opened, chosen["model"], chosen.get("voters", ()), **task)
        chosen |= {
            "keep": typed["keep"],
            "file": matched_file(partial(api.file_to_score, models, file), typed, study, file),
        }
    return chosen


def _print(table: pd.DataFrame) -> None:
    if to_terminal():
        click.echo(api.readable(table).T.to_string(header=False))
    else:
        show(table)
