"""The predictor sets that the public cohorts' published checks use."""

SIMPLE = (
    *("age", "sex", "ethnicity", "income_poverty_ratio", "bmi", "systolic_bp", "hypertension", "bp_medication"),
    *("diabetes", "cardiovascular_disease", "asthma", "bronchitis_or_emphysema", "smoking"),
)
AUGMENTED = (
    *SIMPLE,
    *("marital_status", "alcohol_frequency", "vigorous_activity_hours_week", "general_health"),
    *("vitamin_d_supplement", "sun_hours_day", "albumin_g_l", "creatinine_umol_l"),
)
STROKE = (
    *("age", "sex", "delay_hours", "consciousness", "systolic_bp", "symptoms_on_waking", "atrial_fibrillation"),
    *("ct_before_randomisation", "infarct_visible_on_ct", "heparin_prior_24h", "aspirin_prior_3_days", "face_deficit"),
    *("arm_deficit", "leg_deficit", "dysphasia", "hemianopia", "visuospatial_disorder", "brainstem_signs"),
    *("other_deficit", "stroke_subtype", "allocated_aspirin", "allocated_heparin"),
)
GUSTO = (
    *("sho", "hig", "dia", "hyp", "hrt", "ttr", "sex", "Killip", "age", "ste", "pulse", "sysbp", "ant", "miloc"),
    *("height", "weight", "pmi", "htn", "smk", "pan", "fam", "prevcvd", "prevcabg", "tx"),
)
BIRTH = (
    *("birth_weight_g", "gestational_age_weeks", "sex", "race", "outborn", "multiple_birth", "delivery"),
    *("labour_hours", "antenatal_steroids", "antenatal_magnesium", "tocolysis", "apgar_1min"),
)
