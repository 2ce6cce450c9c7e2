"""What the checks cost beside reading the file: python -m benchmarks.checks"""

import time
from statistics import median

from benchmarks.process import SHARED
from dashboard_core import all_samples, findings_of, read_cohort, simple_spec
from dashboard_core.spec import StudySpec
from tests.cohorts import simulated_frame


def seconds(content: bytes, spec: StudySpec) -> tuple[float, float]:
    """To read and to check, each the median of five, with nothing remembered."""
    reading, checking = [], []
    for _ in range(5):
        began = time.perf_counter()
        cohort = read_cohort(content)
        reading.append((read := time.perf_counter()) - began)
        findings_of(cohort, spec)
        checking.append(time.perf_counter() - read)
    return median(reading), median(checking)


def main() -> None:
    large = {
        "diabetes130": ((SHARED / "cohorts/diabetes130.csv.gz").read_bytes(), simple_spec("readmitted", event="<30")),
        "100,000 simulated rows": (simulated_frame(100_000).to_csv(index=False).encode(), simple_spec("event")),
    }
    for name, (content, spec) in large.items():
        reading, checking = seconds(content, spec)
        print(f"{name}: {checking:.2f} s, which is {checking / reading:.2f} times the reading")
    slowest = max(seconds(each.path.read_bytes(), spec)[1] for each in all_samples() for spec in each.studies.values())
    print(f"The slowest ready study: {slowest:.2f} s")


if __name__ == "__main__":
    main()
