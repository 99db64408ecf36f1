"""`assay ceiling`, held to a NumPy version of its rules and to what must not change them."""

import csv
import itertools

import numpy as np
import pytest
from scipy import stats

FIRES = np.array(
    [[55, 60, 50, 35, 40, 20, 90, 70, 30, 50], [15, 50, 50, 75, 65, 40, 60, 65, 40, 35]]
)


def check(assay, scores, *flags, task="dataset", show="json"):
    """Run on an array of model x task, or of model x task x repeat."""
    scores = np.atleast_3d(np.asarray(scores, dtype=float))
    lines = [f"model,{task},repeat,value"]
    lines += [f"m{m},t{t},{r},{float(x)!r}" for (m, t, r), x in np.ndenumerate(scores)]
    path = assay.write("scores.csv", "\n".join(lines).replace("nan", "NA"))
    return getattr(assay, show)("ceiling", path, *flags)


def cross_fitted(scores):
    halves = scores[:, :, 0::2].mean(2), scores[:, :, 1::2].mean(2)
    bounds, leaders = [], []
    for choosing, scoring in (halves, halves[::-1]):
        wins = np.isclose(choosing, choosing.max(0), rtol=0, atol=1e-12)
        bounds.append(((wins * scoring).sum(0) / wins.sum(0)).mean())
        pairs = [list(pair) for pair in itertools.combinations(range(len(scores)), 2)]
        best = max(choosing[pair].mean() for pair in pairs)
        tied = [pair for pair in pairs if choosing[pair].mean() > best - 1e-12]
        leaders.append(np.mean([scoring[pair].mean() for pair in tied]))
    return np.mean(bounds), max(0, np.mean(bounds) - np.mean(leaders))


def reference(scores, chance, shrunk):
    """For data sets scored from 0 to 1, higher being better."""
    means = scores.mean(2)
    first, second = means[np.argsort(-means.mean(1), kind="stable")[:2]]
    leaders = (first.mean() + second.mean()) / 2
    bound = means.max(0).mean()
    margin = min(np.sqrt((first.var(ddof=1) + second.var(ddof=1)) / 2) / 3, (1 - leaders) / 4)
    near = 0.05 * (1 - chance)
    rules = [
        (first.mean() - chance <= near, "floor"),
        (1 - leaders <= near, "ceiling"),
        (stats.wilcoxon(first, second).pvalue < 0.05, "none"),
        (bound - leaders <= margin, "ceiling-suspected"),
        (shrunk["value"] <= margin or shrunk["low"] == 0, "unclear"),
        (True, "none"),
    ]
    rule = next(index for index, (holds, _) in enumerate(rules) if holds)
    return rule, rules[rule][1], bound, bound - leaders, margin


def benchmark(rule):
    """Scores made to meet each of the six rules."""
    random = np.random.default_rng(rule)
    level, spread, skill, noise = [
        (0.26, 0.01, 0.01, 0.01),
        (0.97, 0.005, 0.005, 0.005),
        (0.6, 0.1, 0.01, 0.01),
        (0.6, 0.15, 0.01, 0.01),
        (0.6, 0.01, 0, 0.15),
        (0.6, 0.01, 0.15, 0.01),
    ][rule]
    scores = level + spread * random.normal(size=(1, 40, 1))
    scores = scores + skill * random.normal(size=(4, 40, 1))
    scores = scores + noise * random.normal(size=(4, 40, 5))
    scores[0] += 0.1 * (rule == 2)
    return scores.clip(0, 1)


@pytest.mark.parametrize("rule", range(6))
def test_each_rule_agrees_with_numpy(assay, rule):
    scores = benchmark(rule)
    result = check(assay, scores, "--min", 0, "--max", 1, "--chance", 0.25)
    met, verdict, bound, gap, margin = reference(scores, 0.25, result["shrunk_gap"])
    assert (met, result["verdict"]) == (rule, verdict)
    keys = ["bound", "gap", "cross_fitted_bound", "cross_fitted_gap"]
    found = [result[key]["value"] for key in keys]
    assert found == pytest.approx([bound, gap, *cross_fitted(scores)], abs=1e-12)
    assert result["margin"] == pytest.approx(margin)
    assert result["relative_gap"] == pytest.approx(gap / (bound - gap))
    assert all(result[key]["low"] <= result[key]["value"] <= result[key]["high"] for key in keys)


@pytest.mark.parametrize("rule", range(6))
@pytest.mark.parametrize(
    ("factor", "shift"), [(-1, 1), (100, 0), (1e200, 0), (1e-200, 0), (1, 1e9)]
)
def test_unit_and_direction_change_nothing(assay, rule, factor, shift):
    scores = benchmark(rule)
    plain = check(assay, scores, "--min", 0, "--max", 1, "--chance", 0.25)
    low, high = sorted([shift, shift + factor])
    flags = ["--min", low, "--max", high, "--chance", shift + factor / 4]
    flags += ["--lower-is-better"] * (factor < 0)
    other = check(assay, shift + factor * scores, *flags)
    assert (other["verdict"], other["certain"]) == (plain["verdict"], plain["certain"])
    for key, end in itertools.product(
        ["gap", "cross_fitted_gap", "shrunk_gap"], ["value", "low", "high"]
    ):
        assert other[key][end] / abs(factor) == pytest.approx(plain[key][end], abs=1e-6)


def test_cohens_fires_show_no_ceiling(assay):
    result = check(assay, FIRES, "--lower-is-better")
    assert (result["verdict"], result["bound"]["value"]) == ("none", 40)
    assert result["gap"]["value"] == 9.75
    assert result["margin"] == pytest.approx(np.sqrt(FIRES.var(1, ddof=1).mean()) / 3)
    assert result["cross_fitted_gap"]["value"] is None
    assert result["tasks"]["all_solved"] is None


@pytest.mark.parametrize(
    ("factor", "shift", "flags", "by_room"),
    [
        (1, 0, ["--max", 100], True),
        (-1, 100, ["--lower-is-better"], True),
        (-1, 150, ["--lower-is-better", "--min", 50], True),
        (1, -90, [], False),
        (-1, 90, ["--lower-is-better"], False),
    ],
)
def test_the_margin_shrinks_only_near_a_known_best(assay, factor, shift, flags, by_room):
    scores = np.array([[99, 98, 40, 97, 96, 99], [97, 99, 45, 95, 99, 98]])
    spread, room = np.sqrt(scores.var(1, ddof=1).mean()) / 3, (100 - scores.mean()) / 4
    margin = check(assay, shift + factor * scores, *flags)["margin"]
    assert margin == pytest.approx(room if by_room else spread)


def test_a_given_margin_decides_what_is_small_and_near(assay):
    flags = ["--lower-is-better", "--margin"]
    assert check(assay, FIRES, *flags, 9.75)["verdict"] == "ceiling-suspected"
    assert check(assay, FIRES, *flags, 9.7)["verdict"] == "none"
    assert check(assay, FIRES, *flags, 9.75, "--min", 10, "--chance", 55)["verdict"] == "floor"


def test_tied_models_share_a_place_whatever_their_order(assay):
    scores = np.random.default_rng(5).integers(0, 2, size=(6, 12, 4))
    for order in (scores, scores[::-1]):
        result = check(assay, order, task="item")
        found = result["cross_fitted_bound"]["value"], result["cross_fitted_gap"]["value"]
        assert found == pytest.approx(cross_fitted(scores))


def test_single_runs_of_items_need_no_excuse(assay):
    scores = (np.random.default_rng(2).random((7, 300)) < 0.3).astype(int)
    result = check(assay, scores, task="item")
    assert (result["verdict"], result["certain"], assay.notes(result)) == ("none", True, [])
    assert result["tasks"]["none_solved"] == (scores.sum(0) == 0).sum()
    assert result["second_best_bound"] == pytest.approx((scores.sum(0) > 1).mean())


@pytest.mark.parametrize("levels", [2, 3, 1000])
@pytest.mark.parametrize("sign", [1, -1])
def test_growth_is_the_mean_bound_of_every_subset(assay, levels, sign):
    scores = np.random.default_rng(levels).integers(0, levels, size=(7, 30))
    result = check(assay, sign * scores, *["--lower-is-better"] * (sign < 0))
    assert [row["models"] for row in result["growth"]] == list(range(1, 8))
    for row in result["growth"]:
        bounds = [np.max(some, 0).mean() for some in itertools.combinations(scores, row["models"])]
        assert sign * row["bound"] == pytest.approx(np.mean(bounds))
    assert sign * result["second_best_bound"] == pytest.approx(np.sort(scores, 0)[-2].mean())


def leaderboard(seed, models=60, items=120, miskeyed=()):
    """Passes and failures from a Rasch model."""
    random = np.random.default_rng(seed)
    difficulty = random.normal(0, 2, size=items)
    difficulty[list(miskeyed)] = 0
    odds = random.normal(0, 2, size=(models, 1)) - difficulty
    odds[:, list(miskeyed)] *= -2
    return (random.logistic(size=odds.shape) < odds).astype(int)


def task_table(assay, scores, *flags):
    text = check(assay, scores, *flags, "--format", "csv", task="item", show="text")
    return {
        name: np.array(cells) for name, *cells in zip(*csv.reader(text.splitlines()), strict=True)
    }


def test_the_table_of_tasks_agrees_with_scipy(assay):
    scores = leaderboard(1, miskeyed=[3, 50])
    scores[:, 0], scores[:, 1] = 1, 0
    table = task_table(assay, scores)
    assert list(table["kind"][:3]) == ["all_solved", "none_solved", "discriminating"]
    assert list(table["solved_by"].astype(int)) == list(scores.sum(0))
    assert list(table["mean"].astype(float)) == pytest.approx(scores.mean(0))
    differs = table["kind"] == "discriminating"
    expected = np.array(
        [stats.pearsonr(own, stats.rankdata(scores.sum(1) - own))[0] for own in scores.T[differs]]
    )
    assert list(table["correlation"][differs].astype(float)) == pytest.approx(expected)
    p = 2 * stats.norm.cdf(expected[expected < 0] * np.sqrt(59))
    raised = p * len(p) / stats.rankdata(p, "max")
    p = [raised[p >= each].min() for each in p]
    assert list(table["p_adjusted"][differs][expected < 0].astype(float)) == pytest.approx(p)
    assert list(table["task"][table["suspect"] == "1"]) == ["t3", "t50"]
    flipped = task_table(assay, 1 - scores, "--lower-is-better")
    assert all((flipped[key] == table[key]).all() for key in ["kind", "solved_by", "suspect"])


def test_noise_seldom_looks_mislabelled(assay):
    flagged = 0
    for seed in range(20):
        scores = np.random.default_rng(seed).integers(0, 2, size=(30, 60))
        flagged += bool(check(assay, scores, task="item")["tasks"]["suspect"])
    assert flagged <= 2


def test_one_lucky_pass_by_a_very_weak_model_is_no_suspect(assay):
    scores = (np.random.default_rng(1).random((40, 100)) < 0.9).astype(int)
    scores[0] = scores[:, 0] = 0
    scores[0, 0] = 1
    assert check(assay, scores, task="item")["tasks"]["suspect"] == []


def test_top_judges_the_leaders_but_seeks_suspects_among_all(assay):
    scores = leaderboard(2, miskeyed=[7])
    best = scores[np.sort(np.argsort(-scores.mean(1), kind="stable")[:5])]
    top, alone = check(assay, scores, "--top", 5, task="item"), check(assay, best, task="item")
    assert all(top[key] == alone[key] for key in ["bound", "growth"])
    assert top["gap"]["value"] == alone["gap"]["value"]
    whole = check(assay, scores, task="item")
    assert all(top[key] == whole[key] for key in ["verdict", "certain", "leaders", "resolution"])
    assert top["tasks"]["all_solved"] == best.all(0).sum()
    assert top["tasks"]["discriminating"] == (best.any(0) & ~best.all(0)).sum()
    assert [row["task"] for row in top["tasks"]["suspect"]] == ["t7"]
    assert "tied-at-cut" in assay.notes(check(assay, [[2, 3], [1, 2], [2, 1]], "--top", 2))


def test_a_baseline_sets_the_floor_task_by_task(assay):
    random = np.random.default_rng(8)
    scores = random.uniform(0.2, 0.8, size=12) + random.normal(0, 0.002, size=(3, 12))
    scores[1:] += 0.01
    flags = ["--min", 0, "--max", 1, "--baseline", "m0", "--top", 2]
    result = check(assay, scores, *flags)
    assert (result["verdict"], result["certain"]) == ("floor", True)
    assert result["range"]["bottom"] == pytest.approx(scores[0].mean())
    assert "did you mean" in assay.refusal("ceiling", "scores.csv", "--baseline", "M0", status=2)
    assert "one of them" in assay.refusal("ceiling", "scores.csv", *flags, "--chance", 0, status=2)


def test_resolution_is_the_one_that_power_gives(assay):
    scores = np.random.default_rng(9).random((2, 40))
    found = check(assay, scores, "--max", 1, task="item")["resolution"]
    planned = assay.json("power", "scores.csv", "--max", 1)
    assert found["detectable_difference"] == planned["detectable_difference"]
    assert found["distance_to_best_possible"] == pytest.approx(1 - scores.mean())
    assert check(assay, scores[:, :4])["resolution"]["detectable_difference"] is None


def test_predictions_are_judged_row_by_row(assay):
    actual, a, b = np.random.default_rng(10).normal(size=(3, 50))
    rows = [",".join(map(str, row)) for row in zip(actual, a, b, strict=True)]
    words = [
        "ceiling",
        assay.write("p.csv", "\n".join(["actual,a,b", *rows])),
        "--predicted",
        "a,b",
    ]
    result = assay.json(*words)
    assert result["metric"] == "mse"
    assert result["bound"]["value"] == pytest.approx((([a, b] - actual) ** 2).min(0).mean())
    assert assay.json(*words, "--chance", 1)["verdict"] == "floor"
    assert "each row" in assay.refusal(*words, "-m", "r2", status=2)


def test_several_tasks_are_judged_together_and_apart(assay):
    parts = {"easy": np.ones((3, 20), int), "hard": leaderboard(3, models=3, items=30)}
    rows = [
        f"{name},m{m},{i},{x}" for name, part in parts.items() for (m, i), x in np.ndenumerate(part)
    ]
    result = assay.json(
        "ceiling", assay.write("l.csv", "\n".join(["task,model,item,score", *rows]))
    )
    bound = np.mean([part.max(0).mean() for part in parts.values()])
    assert result["bound"]["value"] == pytest.approx(bound)
    assert result["growth"][-1]["bound"] == pytest.approx(bound)
    by_size = assay.json("ceiling", "l.csv", "--average", "items")["bound"]["value"]
    assert by_size == pytest.approx(np.hstack([*parts.values()]).max(0).mean())
    assert [row["dataset"] for row in result["by_dataset"]] == list(parts)
    for row, part in zip(result["by_dataset"], parts.values(), strict=True):
        alone = check(assay, part, task="item")
        assert (row["verdict"], row["gap"]) == (alone["verdict"], alone["gap"])


def test_the_leaders_of_swe_bench_share_most_items(assay, data):
    path = data / "leaderboards/swebench/verified_wide.csv"
    tasks = assay.json("ceiling", path, "--top", 25)["tasks"]
    assert (tasks["all_solved"], tasks["none_solved"], tasks["discriminating"]) == (230, 40, 230)


@pytest.mark.parametrize("tasks", [200, 20001])
def test_the_interval_is_close_to_students(assay, tasks):
    scores = np.random.default_rng(3).normal(size=(2, tasks))
    bound = check(assay, scores, task="item")["bound"]
    low, high = stats.ttest_1samp(scores.max(0), 0).confidence_interval()
    assert [bound["low"], bound["high"]] == pytest.approx([low, high], abs=0.05 * (high - low))


@pytest.mark.parametrize("sign", [1, -1])
def test_the_long_side_of_skewed_scores_reaches_past_students(assay, sign):
    scores = sign * np.random.default_rng(3).lognormal(size=(2, 16))
    best, result = scores.max(0), check(assay, scores)
    skew = max(abs(stats.skew(best)), 2 * abs(stats.variation(best)))
    stretch = 1 + stats.norm.ppf(0.975) * skew / np.sqrt(16)
    reach = stats.t.ppf(0.975, 15) * stats.sem(best) * stretch
    end = result["bound"]["high" if sign > 0 else "low"]
    assert end == pytest.approx(best.mean() + sign * reach)


def test_a_few_tasks_without_limits_are_taken_to_be_skewed(assay):
    scores = np.random.default_rng(3).random((2, 8))

    def reach(scale, *flags):
        mean = check(assay, scale * scores, *flags)["leaders"]["mean"]
        return (mean["high"] - mean["value"]) / scale

    bounded = reach(7, "--min", 0, "--max", 7)
    assert reach(7) > 1.1 * bounded
    assert reach(1) == pytest.approx(bounded)  # they look like accuracies
    assert reach(1, "--lower-is-better") == pytest.approx(reach(7))


def test_the_gap_without_luck_allows_for_one_knack_an_item(assay):
    covered = 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        rates = np.where(random.integers(10, size=80) == np.arange(10)[:, None], 1, 0.6)
        scores = random.binomial(1, rates[..., None].repeat(2, axis=2))
        covered += check(assay, scores, task="item")["shrunk_gap"]["high"] >= 1 - 0.64
    assert covered >= 19


def test_names_show_which_items_share_their_faults(assay):
    rows = [
        f"{part}/{item},{int(item >= lost)},{int(item >= lost)}"
        for part, lost in (("sound", 1), ("faulty", 10))
        for item in range(20)
    ]
    path = assay.write("s.csv", "\n".join(["item,a,b", *rows]))
    review = assay.json("ceiling", path)["tasks"]["review"]
    assert [item["task"].split("/")[0] for item in review] == ["faulty"] * 10 + ["sound"]


def test_items_with_no_known_best_are_asked_for_one(assay):
    scores = np.random.default_rng(3).beta(60, 1, (3, 100))
    assert "--max" in check(assay, scores, task="item", show="text")
    assert check(assay, scores, "--max", 1, task="item")["verdict"] == "ceiling"


def test_a_gap_that_rests_on_single_runs_is_never_certain(assay):
    scores = np.random.default_rng(3).normal(size=(4, 200, 4))
    once = check(assay, scores[:, :, 0])
    assert (once["verdict"], once["certain"]) == ("none", False)
    assert "may be luck" in once["answer"][0]
    assert check(assay, scores)["verdict"] == "unclear"
    specialists = check(assay, scores[:, :, :1] + scores / 10)
    assert (specialists["verdict"], specialists["certain"]) == ("none", True)


def test_the_gaps_interval_allows_for_lucky_leaders(assay):
    random = np.random.default_rng(11)
    gaps = [check(assay, random.random((30, 60)))["gap"] for _ in range(20)]
    assert sum(gap["low"] <= 30 / 31 - 1 / 2 <= gap["high"] for gap in gaps) >= 18


def test_copies_within_a_cluster_add_no_certainty(assay):
    scores = np.random.default_rng(4).random((2, 30))
    rows = [f"t{t}-{c},g{t},{a},{b}" for t, (a, b) in enumerate(scores.T) for c in range(5)]
    path = assay.write("copies.csv", "\n".join(["id,group,a,b", *rows]))
    clustered = assay.json("ceiling", path, "--cluster", "group")
    assert clustered["gap"] == pytest.approx(check(assay, scores)["gap"])


def test_a_lead_that_rests_on_one_large_cluster_is_not_shown(assay):
    groups = np.repeat(range(10), [55] + [5] * 9)
    ease = np.random.default_rng(0).random(100)
    lead = np.array([2, *[2, -1, 1] * 3])[groups] / 100
    rows = [f"t{t},g{groups[t]},{ease[t] + lead[t]},{ease[t]}" for t in range(100)]
    words = [assay.write("s.csv", "\n".join(["id,group,a,b", *rows])), "--cluster", "group"]
    result = assay.json("ceiling", *words)
    assert result["leaders"]["p"] == assay.json("compare", *words)["pairs"][0]["p"]
    assert result["leaders"]["p"] > 0.05


def test_perfect_scores_still_have_an_interval(assay):
    result = check(assay, np.ones((2, 10)), task="item")
    wilson = stats.binomtest(10, 10).proportion_ci(method="wilson")
    assert (result["verdict"], result["certain"]) == ("ceiling", False)
    assert result["bound"]["low"] == pytest.approx(wilson.low)
    assert result["gap"]["high"] == pytest.approx(1 - wilson.low)


def test_gaps_in_the_table_are_noted(assay):
    scores = benchmark(5)
    scores[0, 0] = scores[1, 1, 1:] = np.nan
    result = check(assay, scores)
    assert sorted(assay.notes(result)) == ["uneven-repeats", "unmatched", "unmatched"]
    assert result["bound"]["value"] == pytest.approx(np.nanmean(scores[:, 1:], 2).max(0).mean())
    assert result["cross_fitted_bound"]["value"] == pytest.approx(cross_fitted(scores[:, 2:])[0])


def test_threads_change_nothing_and_seeds_only_intervals(assay):
    passes = np.random.default_rng(4).integers(0, 2, size=(3, 300, 5))
    one, many, reseeded = (
        check(assay, passes, *flags)
        for flags in (["--threads", 1], ["--threads", 3], ["--seed", 2])
    )
    assert one == many
    assert one["gap"]["value"] == reseeded["gap"]["value"]
    assert one["gap"]["low"] != reseeded["gap"]["low"]


def test_text_stays_short_for_many_models(assay):
    scores = np.random.default_rng(6).integers(0, 2, size=(200, 50))
    text = check(assay, scores, task="item", show="text")
    assert "Next: " in text
    assert len(text.splitlines()) <= 25


def test_too_small_a_table_is_refused(assay):
    assert "needs two" in assay.refusal("ceiling", assay.write("a.csv", "task,a\nx,3\ny,4\n"))
    assert "needs two" in assay.refusal("ceiling", assay.write("b.csv", "task,a,b\nx,3,4\n"))


def test_holtes_table_suggests_a_ceiling(assay, data):
    result = assay.json("ceiling", data / "holte/published_cohen_table3.2.csv")
    assert (result["verdict"], result["certain"]) == ("ceiling-suspected", False)
    assert result["bound"]["value"] == pytest.approx(87.4, abs=0.05)
