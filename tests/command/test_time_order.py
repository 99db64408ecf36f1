"""Rows in time order: the long-run variance against its definition and statsmodels, and how the
order is read."""

import datetime

import numpy as np
import pytest
from scipy import fft, linalg, signal, stats

CORRELATIONS = [0, 0.2, 0.4, 0.55, 0.7, 0.8, 0.87, 0.92, 0.96, 0.985]
ISO = "%Y-%m-%d"


def long_run(series):
    """The mean's standard error and degrees of freedom, from each model's covariance matrix."""
    length = len(series)
    count = min(length - 1, int(4 * np.sqrt(length)))
    basis = fft.dct(np.eye(length), norm="ortho", axis=0)[: count + 1]
    powers = (basis @ series)[1:] ** 2
    logs, weights = [], []
    for rho in CORRELATIONS:
        for noise in (0, 0.6):
            covariance = noise * np.eye(length)
            covariance += (1 - noise) * linalg.toeplitz(rho ** np.arange(length))
            variances = np.diag(basis @ covariance @ basis.T)
            scale = np.mean(powers / variances[1:])
            logs.append(np.log(scale * variances[0] / length))
            prior = np.clip(length / 6, 7, 15) if rho == 0 else 1
            weights.append(prior / np.sqrt(np.prod(scale * variances[1:])))
    mean = np.average(logs, weights=weights)
    doubt = np.average((logs - mean) ** 2, weights=weights)
    return np.exp(mean / 2), max(1 / (1 / count + 0.3 * doubt), 1)


def persistent(count, series=2, seed=1):
    return signal.lfilter([1], [1, -0.6], np.random.default_rng(seed).normal(size=(series, count)))


def dates(count, form=ISO, step=1):
    first = datetime.date(2023, 11, 25)
    return [(first + datetime.timedelta(day * step)).strftime(form) for day in range(count)]


def write(assay, name="data.csv", shuffled=True, **columns):
    rows = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    if shuffled:
        np.random.default_rng(len(name)).shuffle(rows)
    return assay.write(name, "\n".join([",".join(columns), *rows]) + "\n")


def only_pair(assay, *words):
    (pair,) = assay.json("compare", *words)["pairs"]
    return pair


def check(pair, gaps):
    error, df = long_run(gaps)
    sign = 1 if pair["a"] == "a" else -1
    assert pair["test"] == pair["difference"]["method"] == "diebold-mariano"
    assert pair["p"] == pytest.approx(2 * stats.t.sf(abs(gaps.mean()) / error, df))
    ends = [pair["difference"]["low"], pair["difference"]["high"]]
    assert ends == pytest.approx(stats.t.interval(0.95, df, sign * gaps.mean(), error))


@pytest.mark.parametrize("count", [5, 50, 256])
def test_forecasts_match_the_matrices(assay, count):
    actual, a, b = persistent(count, 3)
    name = write(assay, day=dates(count), actual=actual, a=actual + a, b=actual + b)
    check(only_pair(assay, name, "--predicted", "a,b", "-m", "mae"), abs(a) - abs(b))


def test_a_long_series_is_summed_into_spans(assay):
    a, b = persistent(1024)
    check(
        only_pair(assay, write(assay, date=dates(1024), a=a, b=b)), (a - b).reshape(256, 4).mean(1)
    )


@pytest.mark.parametrize(("is_panel", "reference"), [(False, 0.05502), (True, 0.06670)])
def test_on_many_rows_the_error_is_that_of_statsmodels(assay, is_panel, reference):
    """Newey and West's, and Driscoll and Kraay's, from tests/reference/make_dependent.py."""
    shared, *own = persistent(2000, 4)
    gaps = (shared + np.array(own)).ravel() if is_panel else shared
    name = write(assay, date=dates(2000) * (len(gaps) // 2000), a=gaps, b=0 * gaps + 1.5)
    pair = only_pair(assay, name)
    error = abs(pair["difference"]["value"] / pair["statistic"])
    assert error == pytest.approx(reference, rel=0.1)


@pytest.mark.parametrize(
    "form", ["%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d %b %Y", "%Y%m%d", "%d%m%Y"]
)
def test_dates_are_ordered_as_dates(assay, form):
    a, b = persistent(60)
    check(only_pair(assay, write(assay, date=dates(60, form), a=a, b=b)), a - b)


def test_dates_whose_order_is_in_doubt_are_refused(assay):
    a, b = persistent(6)
    days = ["1/2/2024", "2/1/2024", "3/2/2024", "4/1/2024", "5/3/2024", "6/3/2024"]
    name = write(assay, when=days, a=a, b=b)
    assert "the day or the month first" in assay.refusal("compare", name)


def test_every_layout_gives_one_result(assay):
    a, b = persistent(40)
    days, ids, steps = dates(40), [f"q{row}" for row in range(40)], np.arange(40) * 2.5
    long = {"model": ["a"] * 40 + ["b"] * 40, "score": np.r_[a, b]}
    for words in (
        [write(assay, "1.csv", id=ids, asked=days, a=a, b=b)],
        [write(assay, "2.csv", a=a, b=b, t=steps), "--time", "t"],
        [write(assay, "3.csv", date=days * 2, **long)],
        [write(assay, "4.csv", id=ids * 2, date=days * 2, **long)],
        [write(assay, "5.csv", step=[*range(40)] * 2, **long), "--time", "step"],
        [write(assay, "a.csv", date=days, score=a), write(assay, "b.csv", date=days, score=b)],
    ):
        check(only_pair(assay, *words), a - b)


def test_rows_of_one_date_are_summed(assay):
    a, b = persistent(90)
    days, stores = np.repeat(dates(30), 3), ["north", "south", "east"] * 30
    long = {"model": ["a"] * 90 + ["b"] * 90, "score": np.r_[a, b]}
    for name in (
        write(assay, "1.csv", date=days, store=stores, a=a, b=b),
        write(assay, "2.csv", store=stores, date=days, a=a, b=b),
        write(assay, "3.csv", date=[*days] * 2, store=stores * 2, **long),
    ):
        check(only_pair(assay, name), (a - b).reshape(30, 3).mean(1))


def test_series_that_are_clusters_add_their_own_variance(assay):
    gaps = persistent(30, 8) + np.arange(8)[:, None] / 3
    stores, flat = np.repeat([f"s{each}" for each in range(8)], 30), gaps.ravel()
    name = write(assay, date=dates(30) * 8, store=stores, a=flat, b=0 * flat + 0.5)
    pair = only_pair(assay, name, "--cluster", "store")
    over_time, df = long_run(gaps.mean(0))
    variance = over_time**2 + stats.sem(gaps.mean(1)) ** 2 - flat.var() / len(flat)
    expected = 2 * stats.t.sf(abs(flat.mean() - 0.5) / np.sqrt(variance), min(df, 7))
    assert pair["p"] == pytest.approx(expected)


def test_one_models_intervals_allow_for_the_order(assay):
    noise, margins = persistent(120)
    actual, is_right = noise > 0, margins > -0.8
    name = write(assay, date=dates(120), actual=actual * 1, predicted=(actual == is_right) * 1)
    found = assay.json("score", name)["results"][0]["metrics"]
    assert {found[metric]["method"] for metric in ("accuracy", "recall", "mcc")} == {"long-run"}
    share, (error, df) = is_right.mean(), long_run(is_right * 1.0)
    step = stats.t.ppf(0.975, df) ** 2 / min(share * (1 - share) / error**2, 120)
    ends = np.sort(np.roots([1 + step, -2 * share - step, share**2]))
    assert [found["accuracy"]["low"], found["accuracy"]["high"]] == pytest.approx(ends)


def test_dates_of_runs_and_of_batches_order_nothing(assay):
    a, b = persistent(40)
    ids, days = [f"q{row}" for row in range(40)], dates(80)
    long = {"id": ids * 2, "model": ["a"] * 40 + ["b"] * 40, "score": np.r_[a, b]}
    plain = only_pair(assay, write(assay, **long))
    for stamps in (days, days[:2] * 40):
        assert only_pair(assay, write(assay, timestamp=stamps, **long)) == plain
    words = "compare", write(assay, timestamp=days, **long), "--time", "timestamp"
    assert "one time for each item" in assay.refusal(*words)


def test_a_few_undated_rows_come_last_unless_the_column_was_named(assay):
    actual, a, b = persistent(40, 3)
    name = write(assay, date=[*dates(39), ""], actual=actual, a=actual + a, b=actual + b)
    words = name, "--predicted", "a,b", "-m", "mae"
    check(only_pair(assay, *words), abs(a) - abs(b))
    assert "column 'date': the value is missing" in assay.refusal(
        "compare", *words, "--time", "date"
    )


def test_the_order_is_asked_for_only_where_it_can_serve(assay):
    a, b = persistent(10)
    name = write(assay, fold=range(10), t=range(10), a=a, b=b)
    assert "not for folds" in assay.refusal("compare", name, "--time", "t", status=2)
    words = write(assay, id=range(10), a=a, b=b), "--rows", "items", "--test", "diebold-mariano"
    assert "--time" in assay.refusal("compare", *words, status=2)


def test_unpaired_models_each_keep_their_own_order(assay):
    actual, *errors = persistent(60, 3)
    names, sides = [], []
    for model, count, own in zip("ab", (60, 45), errors, strict=True):
        columns = {"actual": actual[:count], "predicted": (actual + own)[:count]}
        names.append(write(assay, f"{model}.csv", date=dates(count), **columns))
        sides.append([abs(own[:count]).mean(), *long_run(abs(own[:count]))])
    means, spreads, dfs = np.transpose(sides)
    df = (spreads**2).sum() ** 2 / (spreads**4 / dfs).sum()
    expected = 2 * stats.t.sf(abs(means[0] - means[1]) / np.hypot(*spreads), df)
    assert only_pair(assay, *names, "--unpaired", "-m", "mae")["p"] == pytest.approx(expected)


@pytest.mark.parametrize("form", ["{}-{}", "1.{1}.{0}", "{1}-{1}-{0}"])
def test_ids_and_versions_are_no_dates(assay, form):
    a, b = persistent(40)
    ids = [form.format(row + 1, row % 9 + 1) for row in range(40)]
    pair = only_pair(assay, write(assay, id=ids, a=a, b=b), "--rows", "items")
    assert pair["test"] != "diebold-mariano"


def test_a_numbered_time_is_no_feature_of_a_wide_table(assay):
    rows = "".join(f"{step},{step % 2},{step // 3 % 2}\n" for step in range(60))
    result = assay.json("compare", assay.write("w.csv", "t,a,b\n" + rows), "--time", "t")
    assert result["pairs"][0]["test"] == "diebold-mariano"
