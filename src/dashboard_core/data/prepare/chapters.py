"""The chapters of the International Classification of Diseases, as ranges of codes."""

# A chapter's name, its ICD-9 codes, and its ICD-10 codes. Those of ICD-10 suit the WHO's version and ICD-10-CM alike.
_CHAPTERS = (
    ("Infections", "001-139", "A00-B99"),
    ("Neoplasms", "140-239", "C00-D49"),
    ("Endocrine and metabolic", "240-279", "E00-E90"),
    ("Blood", "280-289", "D50-D89"),
    ("Mental", "290-319", "F00-F99"),
    ("Nervous system and senses", "320-389", ""),
    ("Nervous system", "", "G00-G99"),
    ("Eye", "", "H00-H59"),
    ("Ear", "", "H60-H95"),
    ("Circulatory", "390-459", "I00-I99"),
    ("Respiratory", "460-519", "J00-J99"),
    ("Digestive", "520-579", "K00-K95"),
    ("Genitourinary", "580-629", "N00-N99"),
    ("Pregnancy and childbirth", "630-679", "O00-O9A"),
    ("Skin", "680-709", "L00-L99"),
    ("Musculoskeletal", "710-739", "M00-M99"),
    ("Congenital", "740-759", "Q00-Q99"),
    ("Perinatal", "760-779", "P00-P96"),
    ("Symptoms and signs", "780-799", "R00-R99"),
    ("Injury and poisoning", "800-999", "S00-T98"),
    ("External causes", "E000-E999", "V00-Y99"),
    ("Health status and services", "V01-V91", "Z00-Z99"),
    ("Special purposes", "", "U00-U85"),
)
CHAPTERS = {
    "ICD-9 chapters": {name: codes for name, codes, _ in _CHAPTERS if codes},
    "ICD-10 chapters": {name: codes for name, _, codes in _CHAPTERS if codes},
}
