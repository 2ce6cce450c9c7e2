from scripts.show_leaks import accuracy, protocols


def test_each_flaw_inflates_a_forests_accuracy(pool):
    honest, copied, told = (accuracy(frame, ["random_forest"], pool).item() for frame in protocols().values())
    assert honest + 0.1 < copied < told
