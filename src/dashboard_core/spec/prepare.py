"""Steps that prepare a cohort after it is read."""

from dashboard_core.spec.entry import Entry


class Step(Entry):
    """`answers` names the check whose question the step settles."""

    answers: str = ""
