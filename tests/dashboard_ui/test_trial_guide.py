"""The trial teams' guide, followed without a browser. tests/acceptance follows the analysts' in one."""

from dashboard_core import run_study
from dashboard_ui.scoring.records import RECORDS
from dashboard_ui.workspace import memory
from tests.dashboard_ui.driving import Page
from tests.docs.manual import ROOT, never_shown

SAMPLE = ROOT / "data" / "sample" / "simulated_vitamin_d.csv"


def shown(page):
    parts = [*page.app.main]
    words = [getattr(each, "label", "") for each in parts]
    words += [each.proto.popover.label for each in parts if each.type == "popover"]
    words += [option for each in page.app.button_group for option in each.options]
    words += [each.value for each in parts if each.type in ("markdown", "caption", "success", "title")]
    return " ".join([*words, *(each.value.to_csv(sep=" ") for each in page.app.table)]).replace("\\", "")


def test_the_pages_show_the_guides_figures_and_labels(page_workspace, pool):
    page_workspace.open_file(SAMPLE.read_bytes(), SAMPLE.name)
    page = Page("train")
    page.set("Outcome column", "vitamin_d_nmol_l")
    page.set("Value", 25)
    page.set("Predictors", ["age", "sex", "ethnicity", "bmi"])
    seen, spec = [shown(page)], page_workspace.draft.changed(candidates=[{"algorithm": "logistic"}])
    page_workspace.open_study(run_study(page_workspace.cohort, spec, pool=pool))

    page = Page("trial_screening")
    seen.append(shown(page))
    page.set("Use these numbers")
    seen += [shown(page), shown(Page("trial_screening", tab="Who is reached"))]
    memory.current().keep_file(RECORDS, SAMPLE.read_bytes(), SAMPLE.name)
    page = Page("trial_screening", tab="Waves")
    page.set("Plan from my records")
    seen.append(shown(page))
    page.find("Tested").set_value(300)
    page.find("Cases found").set_value(100)
    page.set("Add this wave")
    seen += [shown(page), shown(Page("trial_screening", tab="Saved plans"))]
    # A page that is run alone has no menu.
    assert never_shown("trial-teams", " ".join(seen)) == ["Cohort"]
