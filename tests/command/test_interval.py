"""The interval command."""

import pytest


@pytest.mark.parametrize(
    ("flags", "method", "low", "high"),
    [
        ([], "wilson", 0.1807484522975, 0.4543001881814),
        (["--interval", "exact"], "exact", 0.1656272043932, 0.4653162852541),
    ],
)
def test_matches_statsmodels(assay, flags, method, low, high):
    estimate = assay.json("interval", 12, 40, *flags)["estimate"]
    assert estimate == pytest.approx({"value": 0.3, "low": low, "high": high, "method": method})


def test_answers_in_a_sentence(assay):
    text = assay.text("interval", 12, 40, "--level", 0.99)
    assert text.startswith("12 of 40 is 30.0%. With 99% confidence")
    assert "Wilson" in text


def test_rare_events_are_also_counted_per_million(assay):
    assert "0 to 3.84 successes in a million" in assay.text("interval", 0, 1000000)
    assert "0 to 3.84 failures in a million" in assay.text("interval", 1000000, 1000000)


def test_wald_gives_way_where_it_has_no_width(assay):
    result = assay.json("interval", 20, 20, "--interval", "wald")
    assert result["estimate"]["method"] == "wilson"
    assert assay.notes(result) == ["zero-variance"]


@pytest.mark.parametrize(
    ("words", "status", "expected"),
    [
        ("41 40", 1, "more successes than trials"),
        ("0 0", 1, "at least one trial"),
        ("0.9 40", 2, "K must be a whole number"),
        ("9 many", 2, "'many'"),
        ("9 40 --interval t", 2, "not for a count"),
    ],
)
def test_refusals(assay, words, status, expected):
    assert expected in assay.refusal("interval", *words.split(), status=status)
