"""How a second file is put into a study's terms."""

from dashboard_core.spec.entry import Entry


class Matching(Entry):
    name: str = ""
