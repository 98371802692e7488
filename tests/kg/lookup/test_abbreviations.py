import pytest

from benchmarks.abbreviations import figures, ours, read_records
from kg.lookup.annotation.abbreviations import abbreviates, find_abbreviations
from tests.support import DATA, real_data


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Use a slow low-frequency oscillator (LFO) here.", [("LFO", "low-frequency oscillator")]),
        ("The LFO (low-frequency oscillator) is slow.", [("LFO", "low-frequency oscillator")]),
        ("We pay value added tax [VAT] now.", [("VAT", "value added tax")]),
        ("The mean sea level (MSL; see below) rose.", [("MSL", "mean sea level")]),
        ("A levy (value added tax, VAT) is due.", [("VAT", "value added tax")]),
        ("The Bank of England (hereafter “BoE”) met.", [("BoE", "Bank of England")]),
        ("Two solid-state drives (SSDs) failed.", [("SSDs", "solid-state drives")]),
        ("A three-dimensional (3D) map.", [("3D", "three-dimensional")]),
        ("It holds 2,4-dinitrophenol (DNP).", [("DNP", "2,4-dinitrophenol")]),
        ("A non-volatile memory (VM).", [("VM", "non-volatile memory")]),
        ("All aspects of an access area (AA).", [("AA", "access area")]),
        ("It rose (odds ratio [OR] 2.1).", [("OR", "odds ratio")]),
        ("Die Europäische Zentralbank (EZB) tagt.", [("EZB", "Europäische Zentralbank")]),
        ("The sea level rose. Tides (SLT) did not.", []),
        ("Prices rose (p < 0.05) in nine (n = 9) towns (1999).", []),
        ("The result(s) of the first imaging (Fig. 2) were poor (see below).", []),
        ("(LFO) ( ) [] (((", []),
    ],
)
def test_definitions_are_found(text, expected):
    assert [(text[slice(*short)], text[slice(*long)]) for short, long in find_abbreviations(text)] == expected


def test_a_short_form_stands_for_the_whole_long_form():
    assert abbreviates("LFOs", "low-frequency oscillators")
    assert not abbreviates("FO", "low-frequency oscillator")
    assert not abbreviates("LFO", "oscillator")
    assert not abbreviates("LO", "low-frequency oscillator")
    assert not abbreviates("", "oscillator") and not abbreviates("LFO", "")


def test_ab3p_is_read_whole_and_mostly_found():
    real_data("text/ab3p")
    records = list(read_records(DATA))
    assert len(records) == 1252  # two of the 1,250 occur twice
    assert figures(ours, records[::2])[2] > 0.88
