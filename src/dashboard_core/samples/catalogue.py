"""The cohorts that come with the product, and their ready studies. `data/sample/samples.toml` lists them."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from dashboard_core.data.cohort import Cohort
from dashboard_core.errors import InputError
from dashboard_core.files import project_root
from dashboard_core.spec import StudySpec


@dataclass(frozen=True, eq=False)
class Sample:
    """`studies` and their one-line `descriptions` share keys. The first study is the quick one."""

    key: str
    title: str
    provenance: str
    simulated: bool
    path: Path
    studies: dict[str, StudySpec]
    descriptions: dict[str, str]

    def cohort(self) -> Cohort:
        """Read as any user's file would be. Each call gives a cohort of its own."""
        # Listing the samples on the first page should not load the file readers.
        from dashboard_core.data.read import read_cohort

        return read_cohort(self.path, name=self.path.name)


@cache
def all_samples() -> tuple[Sample, ...]:
    folder = project_root() / "data" / "sample"
    index = tomllib.loads((folder / "samples.toml").read_text(encoding="utf-8"))
    return tuple(
        Sample(
            key=key,
            title=entry["title"],
            provenance=entry["provenance"],
            simulated=entry["simulated"],
            path=folder / entry["file"],
            studies={
                name: StudySpec.from_toml((folder / "studies" / f"{name}.toml").read_bytes())
                for name in entry["studies"]
            },
            descriptions=entry["studies"],
        )
        for key, entry in index.items()
    )


def sample(key: str) -> Sample:
    samples = {each.key: each for each in all_samples()}
    if key not in samples:
        raise InputError(f'There is no sample "{key}". Choose from {", ".join(samples)}.')
    return samples[key]
