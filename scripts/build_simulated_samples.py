"""Write the simulated samples again, after a change to a simulator: python scripts/build_simulated_samples.py"""

from dashboard_core.samples.catalogue import sample
from dashboard_core.samples.simulate import SIMULATORS

if __name__ == "__main__":
    for key, simulate in SIMULATORS.items():
        simulate().to_csv(sample(key).path, index=False, float_format="%g", lineterminator="\n")
