"""A lesson that works net benefit out by hand."""

from dashboard_core.lessons.exhibit import Exhibit, Mark, shown, table_marks, table_panel
from dashboard_core.lessons.lesson import Exercise, Lesson, Slider
from dashboard_core.lessons.people import typical_people
from dashboard_core.lessons.views import DECISIONS, Judged, decision_marks
from dashboard_core.stats.net_benefit import flag_everyone, net_benefit
from dashboard_core.stats.thresholds import Counts

PEOPLE = 1000
PREVALENCE = 0.2
# This makes sensitivity and specificity 75% at the first threshold, so the sum can be done in one's head.
TRUE_AUC = 0.83
TABLE = table_panel(f"{PEOPLE:,} people")


def _worked(counts: Counts) -> dict[str, float]:
    benefit = net_benefit(counts).item()
    found, false_alarms = counts.true_positives.item(), counts.false_positives.item()
    return {"found": found, "false_alarms": false_alarms, "net_found": benefit * PEOPLE, "net_benefit": benefit}


def _counted(percent: float, _seed: int) -> Exhibit:
    people = typical_people(PEOPLE, PREVALENCE)
    model = Judged(people.event, people.true_risk(TRUE_AUC))
    counts = model.ranking.counts(percent / 100)
    cells = [(counts.true_positives, counts.false_positives), (counts.false_negatives, counts.true_negatives)]
    panels = {
        TABLE: table_marks(
            ("Flagged", "Not flagged"), ("Sick", "Well"), [[f"{cell.item():.0f}" for cell in row] for row in cells]
        ),
        DECISIONS: decision_marks([model], percent / 100, PREVALENCE),
    }
    numbers = {"Use the model": _worked(counts), "Treat everyone": _worked(flag_everyone(counts))}
    if (of_everyone := numbers["Treat everyone"]["net_benefit"]) >= -PREVALENCE / 2:
        panels[DECISIONS].append(Mark("point", percent / 100, of_everyone, 1))
    found, false_alarms, net, benefit = (shown(*each) for each in numbers["Use the model"].items())
    reading = (
        f"At {percent:g}%, a false alarm costs {percent:g}/{100 - percent:g} of a case: {found} − {false_alarms} × "
        f"{percent:g}/{100 - percent:g} leaves {net}. Among {PEOPLE:,} people, that is a net benefit of {benefit}."
    )
    return Exhibit(panels, numbers, reading)


BENEFIT = Lesson(
    key="Benefit",
    title="Weigh the false alarms",
    question="Of 1,000 people, a model flags 150 who are sick and 200 who are well. You treat at a risk of 20%, "
    "or odds of one to four, so four false alarms cancel one case found. How many cases are left to its credit?",
    guesses=("None", "100", "150"),
    answer="100",
    slider=Slider("Threshold (%)", 5, 50, 5, start=20),
    stage=_counted,
    try_this="Drag right: fewer people are flagged, and each false alarm costs more.",
    keep="Net benefit is cases found, less false alarms times the threshold's odds, for each person seen.",
    exercise=Exercise(50, ("found", "false_alarms", "net_benefit")),
)
