import pytest

from dashboard_core import InputError, StudySpec
from dashboard_core.spec import MAX_SPEC_BYTES

OUTCOME = '[[outcomes]]\nname = "y"\ncolumn = "y"\n'


def test_a_design_round_trips_through_toml():
    spec = StudySpec(
        outcomes=[{"name": '25(OH)D <50 "x"', "any_of": [{"column": "a.b", "operator": "in", "value": [1, "two"]}]}],
        candidates=[{"algorithm": "boosting", "settings": {"depth": 2, "shrinkage": [0.1, 0.2]}}],
        reading={"columns": {"a[0]": {"missing": [-99]}}},
    )
    assert StudySpec.from_toml(spec.to_toml()) == spec
    assert StudySpec.from_toml(b"\xef\xbb\xbf" + spec.to_toml().replace("\n", "\r\n").encode()) == spec


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("outcomes = [", "not valid TOML"),
        (OUTCOME + "belov = 3", "outcomes > entry 1 > belov: unknown key"),
        (OUTCOME + "below = 3\nat_least = 4", "only one of"),
        (OUTCOME * 2, 'more than one outcome is named "y"'),
        ('reference = "mine"\n' + OUTCOME, 'no model named "mine"'),
        (OUTCOME + '[[combinations]]\noutcome = "z"', 'no outcome named "z"'),
        (OUTCOME + "".join(f'[[cohorts]]\nname = "{number}"\n' for number in range(200)), "limit is 1,000"),
        ("#" * (MAX_SPEC_BYTES + 1), "larger than the limit"),
    ],
    ids=range(8),
)
def test_a_bad_design_names_its_fault(text, message):
    with pytest.raises(InputError, match=message):
        StudySpec.from_toml(text)
