"""The user's word on a check's question."""

from dashboard_core.spec.entry import Entry, Name


class Answer(Entry):
    """An answer that changes the data is a step of preparation instead.

    What is known in time for one outcome may not be for another, so some answers name the `outcome_column` that they
    are for. With none, an answer holds for every outcome.
    """

    column: Name
    choice: Name
    outcome_column: str = ""
