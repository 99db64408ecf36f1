"""The adjusted DeLong test, against its definition over every pair of rows."""

import numpy as np
import pytest
from scipy import optimize, stats


def write(assay, actual, a, b):
    rows = (f"{each[0]},{each[1]},{each[2]}\n" for each in zip(actual, a, b, strict=True))
    return assay.write("p.csv", "actual,a,b\n" + "".join(rows)), "--score", "a,b", "-m", "auc"


def draw(positives, negatives, seed):
    random = np.random.default_rng(seed)
    actual = np.repeat([1, 0], [positives, negatives])
    a, b = random.normal(size=(2, len(actual)))
    return actual, np.where(actual, 3 + 2 * a, a).round(1), np.where(actual, 1.2 + b / 2, b)


@pytest.mark.parametrize(("positives", "negatives"), [(12, 200), (40, 90), (20, 20)])
def test_p_and_interval_follow_from_the_placements(assay, positives, negatives):
    actual, a, b = draw(positives, negatives, 1)
    (pair,) = assay.json("compare", *write(assay, actual, a, b))["pairs"]
    wins = [np.sign(x[:positives, None] - x[positives:]) / 2 + 0.5 for x in (a, b)]
    gaps = wins[0] - wins[1]
    parts = np.array([gaps.mean(1).var(ddof=1) / positives, gaps.mean(0).var(ddof=1) / negatives])
    df = parts.sum() ** 2 / (parts**2 / [positives - 1, negatives - 1]).sum()
    excess = (wins[0].mean(1) ** 128).mean() - (wins[1].mean(1) ** 128).mean()
    rows = [gaps.mean(axis) - gaps.mean() for axis in (1, 0)]
    cubes = sum((each**3).sum() / (len(each) * (len(each) - 1)) ** 1.5 for each in rows)
    unseen = excess * abs(excess) * (1 / positives - 1 / negatives) / 2

    def p_of(truth):
        lead = gaps.mean() - truth
        outward = abs(lead) / 4 / positives * (lead * gaps.mean() < 0)
        added = max(unseen * lead, -cubes / parts.sum() * lead, outward)
        return 2 * stats.t.sf(abs(lead) / np.sqrt(parts.sum() + added), df)

    assert pair["test"] == pair["difference"]["method"] == "adjusted-delong"
    assert pair["p"] == pytest.approx(p_of(0))
    for end, limit in (("low", -1), ("high", 1)):
        expected = optimize.brentq(lambda truth: p_of(truth) - 0.05, gaps.mean(), limit)
        assert pair["difference"][end] == pytest.approx(expected)


def test_which_class_is_called_positive_changes_nothing(assay):
    actual, a, b = draw(15, 120, 2)
    first = assay.json("compare", *write(assay, actual, a, b))["pairs"][0]
    second = assay.json("compare", *write(assay, 1 - actual, -a, -b))["pairs"][0]
    assert first["p"] == pytest.approx(second["p"])
    assert first["difference"]["low"] == pytest.approx(second["difference"]["low"])


def test_on_many_rows_it_is_delongs_test(assay):
    words = write(assay, *draw(5000, 20000, 3))
    adjusted = assay.json("compare", *words)["pairs"][0]["difference"]
    plain = assay.json("compare", *words, "--test", "delong")["pairs"][0]["difference"]
    width = plain["high"] - plain["low"]
    assert adjusted["high"] - adjusted["low"] == pytest.approx(width, rel=0.01)
