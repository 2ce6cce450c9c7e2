from dashboard_core.lessons.exhibit import table_marks


def test_a_tables_figures_line_up_with_their_headings():
    marks = table_marks(["Top", "Bottom"], ["Left", "Right"], [["a", "b"], ["c", "d"]])
    at = {mark.text: mark for mark in marks}
    assert at["Left"].x == at["a"].x == at["c"].x < at["Right"].x == at["b"].x == at["d"].x
    assert at["Top"].y == at["a"].y == at["b"].y > at["Bottom"].y == at["c"].y == at["d"].y
