import gc

from kg.memory import without_rescanning


def collections():
    return [generation["collections"] for generation in gc.get_stats()]


def test_old_objects_are_not_scanned_again_even_if_a_library_enables_the_collector():
    thresholds = gc.get_threshold()
    with without_rescanning():
        young, *old = collections()
        with without_rescanning():
            gc.enable()
        _kept = [[] for _ in range(1_100_000)]
        assert collections()[0] > young
        assert collections()[1:] == old
    assert gc.get_threshold() == thresholds
