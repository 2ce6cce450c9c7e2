"""What a saved file holds, apart from the classes that hold it in memory.

A field is `NAME`, or `NAME=ATTRIBUTE` where the class has another name for it, then `:RECORD` if it holds records.
Renaming an attribute changes only what follows the `=`. A design is stored as its TOML is written.
"""

import re
from functools import cache
from typing import Any

FORMAT_VERSION = 2
RECORDS = {
    "study": "cohort_name columns:column cohort_notes spec tasks:task fits:fit failures:failure versions "
    "provenance:provenance cohort_steps record:record choices finals:final",
    "record": "people design tried planned",
    "column": "name kind label question asks odd_entries note unit is_case_weight",
    "task": "key target:target predictors rows method splits:split flow:flow_step notes warnings checked_for",
    "target": "classes labels ordered marker_name marker season:season sampling:sampling follow_up:follow_up",
    "follow_up": "time cause horizon unit",
    "sampling": "weight person",
    "season": "level sine cosine",
    "split": "train test repeat",
    "flow_step": "reason excluded remaining",
    "failure": "task name reason is_left_out",
    "fit": "task name held_out:predictions candidate developments:development notes seconds key sites:sites "
    "instability:instability recalibrates training_noise fewer:fewer",
    "predictions": "rows labels probabilities is_risk",
    "development": "model:model trials:trial out_of_fold:predictions folds",
    "trial": "settings score loss seconds generation survived left_out",
    "model": "algorithm classes settings weights=parameters recipe:recipe columns members:model "
    "adjustments:adjustment notes method",
    "adjustment": "reason matrix shift",
    "recipe": "inputs:input imputers:imputer codings:coding centre spread selection:selection notes products:product",
    "product": "first second first_centre second_centre",
    "input": "name is_category fill missing_share levels shares low high mean sd quartiles is_binary",
    "imputer": "target coefficients trees",
    "coding": "terms:term table cuts power knots tilt later_tilts",
    "term": "name predictor source curved is_indicator partner",
    "selection": "predictors decisions importances shadow_max hits",
    "final": "task number source candidate model:model method for_inference:model shrinkage samples imputations "
    "corrected:corrected notes",
    "corrected": "class_name metric estimate lower upper",
    "sites": "column names rows site probabilities method",
    "instability": "rows original rebuilt apparent in_sample in_original method",
    "fewer": "predictors sizes probabilities order resampled",
    "provenance": "cohort_name fingerprint versions scores:original_score case_mix:case_mix_line "
    "identifying rare_levels",
    "original_score": "task view model metric estimate lower upper n events people",
    "case_mix_line": "task variable level original new smd",
    "models": "models:named_model title holds_patient_data notes versions",
    "named_model": "task name model:model ordered reading population trained_on results:result names_rare_levels "
    "steps expected:expected person matchings time_unit planned:planned",
    "planned": "plan class_name threshold has_begun",
    "expected": "kind summary:input is_derived label unit",
    "result": "class_name metric estimate lower upper people",
}


@cache
def fields_of(record: str) -> list[tuple[str, str, str]]:
    """Each field's name in the file, its attribute, and the record that it holds."""
    parts = re.findall(r"(\w+)=?(\w*):?(\w*)", RECORDS[record])
    return [(name, attribute or name, inner) for name, attribute, inner in parts]


def translated(content: Any, record: str, saving: bool) -> Any:
    """Plain data from the classes' names to the file's, or back. A field that a file lacks takes its default."""
    if not record or content is None:
        return content
    if isinstance(content, list | tuple):
        return [translated(each, record, saving) for each in content]
    if saving:
        return {name: translated(content[own], inner, saving) for name, own, inner in fields_of(record)}
    if record == "fit" and "sites" in content and not isinstance(content["sites"], list):
        # Format 1 kept one validation by site, or none.
        content = {**content, "sites": [content["sites"]] if content["sites"] else []}
    return {own: translated(content[name], inner, saving) for name, own, inner in fields_of(record) if name in content}
