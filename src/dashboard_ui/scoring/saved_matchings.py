"""Where a visitor's matchings are kept: with the study, and among the working files for models that have none."""

from dataclasses import replace

from dashboard_core.files import write_file
from dashboard_core.spec import Entry, Matching
from dashboard_ui import workspace

FILE = "matchings.json"


class Saved(Entry):
    matchings: tuple[Matching, ...] = ()


def saved_matchings() -> tuple[Matching, ...]:
    path = workspace.current().file(FILE)
    return Saved.model_validate_json(path.read_bytes()).matchings if path.exists() else ()


def save_matching(matching: Matching, with_study: bool) -> None:
    mine = workspace.current()
    write_file(
        mine.folder / FILE, Saved(matchings=matching.among(saved_matchings())).model_dump_json().encode(), private=True
    )
    if with_study and not mine.is_training:
        mine.amend_study(
            lambda study: replace(study, spec=study.spec.changed(matchings=matching.among(study.spec.matchings)))
        )
