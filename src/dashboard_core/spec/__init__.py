"""The design of a study: plain, validated data that round-trips to TOML. Nothing in it is ever evaluated."""

from dashboard_core.spec.answers import Answer as Answer
from dashboard_core.spec.entry import Entry as Entry, Name as Name
from dashboard_core.spec.filters import Filter as Filter, Operator as Operator
from dashboard_core.spec.matching import Matching as Matching
from dashboard_core.spec.models import (
    Candidate as Candidate,
    Recipe as Recipe,
    Setting as Setting,
    Tuner as Tuner,
    TuningMetric as TuningMetric,
)
from dashboard_core.spec.prepare import CodeRange as CodeRange, Rule as Rule, Step as Step
from dashboard_core.spec.reading import ColumnReading as ColumnReading, Kind as Kind, Reading as Reading
from dashboard_core.spec.study import (
    DEFAULT_ALGORITHMS as DEFAULT_ALGORITHMS,
    MAX_FITS as MAX_FITS,
    MAX_SPEC_BYTES as MAX_SPEC_BYTES,
    RESERVED_NAMES as RESERVED_NAMES,
    StudySpec as StudySpec,
    default_algorithms as default_algorithms,
)
from dashboard_core.spec.tasks import (
    ALL_PREDICTORS as ALL_PREDICTORS,
    EVERYONE as EVERYONE,
    MAX_CLASSES as MAX_CLASSES,
    Combination as Combination,
    Outcome as Outcome,
    PredictorSet as PredictorSet,
    Subcohort as Subcohort,
)
from dashboard_core.spec.validation import Validation as Validation
