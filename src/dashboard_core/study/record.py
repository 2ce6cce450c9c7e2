"""How many designs have been tried on a study's held-out people. The best of many tries looks better than it is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Record:
    """`people` names the file that the rows came from, however it was then read or prepared.

    `tried` has a digest of each design that tested some of the same people, in the order in which they were first
    trained. `design` is this study's among them, and `planned` is the one marked beforehand as the planned analysis.
    All are empty where no count was kept.
    """

    people: str = ""
    design: str = ""
    tried: tuple[str, ...] = ()
    planned: str = ""

    @property
    def is_planned(self) -> bool:
        return bool(self.planned) and self.planned == self.design

    @property
    def may_flatter(self) -> bool:
        return len(self.tried) > 1 and not (self.is_planned and self.tried[0] == self.design)

    def in_words(self) -> str:
        if not self.tried:
            return ""
        count, place = len(self.tried), self.tried.index(self.design)
        words = (
            f"{count:,} designs were tried on the same held-out people, and this was number {place + 1:,}."
            if count > 1
            else "This was the only design tried on these held-out people."
        )
        if self.is_planned:
            words += " It was marked as the planned analysis before it was trained."
        elif self.planned:
            words += " Another was marked as the planned analysis."
        return words + " A design that is chosen for its results will do less well in new people." * self.may_flatter
