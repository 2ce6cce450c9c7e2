"""Common changes of unit. Those of mass to amount follow from the molar mass."""

from typing import NamedTuple

from dashboard_core.spec import Step


class Conversion(NamedTuple):
    """A value in `new` units is `factor` times that in `old` units, plus `offset`."""

    quantity: str
    old: str
    new: str
    factor: float
    offset: float = 0.0

    @property
    def label(self) -> str:
        return f"{self.quantity}: {self.old} to {self.new}"

    @property
    def reverse(self) -> "Conversion":
        return Conversion(self.quantity, self.new, self.old, 1 / self.factor, -self.offset / self.factor + 0.0)

    def step(self, column: str, name: str = "") -> Step:
        return Step(
            name=name or column, column=column, factor=self.factor, offset=self.offset, units=(self.old, self.new)
        )


_ONE_WAY = (
    Conversion("Glucose", "mg/dL", "mmol/L", 10 / 180.156),
    Conversion("HbA1c", "%", "mmol/mol", 10.929, -2.15 * 10.929),
    Conversion("Cholesterol (total, HDL, LDL)", "mg/dL", "mmol/L", 10 / 386.65),
    Conversion("Triglycerides", "mg/dL", "mmol/L", 10 / 885.7),
    Conversion("Creatinine", "mg/dL", "µmol/L", 10_000 / 113.12),
    Conversion("Urea nitrogen (BUN) and urea", "mg/dL", "mmol/L", 10 / 28.014),
    Conversion("Uric acid", "mg/dL", "µmol/L", 10_000 / 168.11),
    Conversion("Bilirubin", "mg/dL", "µmol/L", 10_000 / 584.66),
    Conversion("Calcium", "mg/dL", "mmol/L", 10 / 40.078),
    Conversion("Phosphate", "mg/dL", "mmol/L", 10 / 30.974),
    Conversion("Lactate", "mg/dL", "mmol/L", 10 / 90.08),
    Conversion("Vitamin D (25-hydroxy)", "ng/mL", "nmol/L", 1_000 / 400.64),
    Conversion("Haemoglobin, albumin or protein", "g/dL", "g/L", 10),
    Conversion("C-reactive protein", "mg/dL", "mg/L", 10),
    Conversion("Pressure or blood gas", "mmHg", "kPa", 101.325 / 760),
    Conversion("Temperature", "°C", "°F", 1.8, 32),
    Conversion("Weight", "lb", "kg", 0.45359237),
    Conversion("Weight", "kg", "g", 1_000),
    Conversion("Length", "in", "cm", 2.54),
    Conversion("Length", "m", "cm", 100),
    Conversion("Length", "cm", "mm", 10),
    Conversion("Time", "years", "days", 365.25),
    Conversion("Time", "years", "months", 12),
    Conversion("Time", "weeks", "days", 7),
)
CONVERSIONS = tuple(each for conversion in _ONE_WAY for each in (conversion, conversion.reverse))
