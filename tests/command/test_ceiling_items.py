"""`assay ceiling` on items: its verdict, the gap without luck, and the items to review."""

import csv
import io

import numpy as np
import pytest
from scipy import optimize, special, stats


def write(assay, scores, **columns):
    """An array of model x item, or of model x item x repeat, with more columns by item."""
    lines = [",".join(["model", "item", "repeat", "value", *columns])]
    for (m, i, r), x in np.ndenumerate(np.atleast_3d(scores)):
        lines.append(",".join([f"m{m},q{i},{r},{x}", *(f"g{by[i]}" for by in columns.values())]))
    return assay.write("scores.csv", "\n".join(lines))


def write_answers(assay, keys, answers, subjects=None):
    """The words that check the answers, which are by model and item."""
    names = [f"m{m}" for m in range(len(answers))]
    subjects = np.zeros(len(keys), int) if subjects is None else subjects
    lines = [",".join(["id", "subject", "actual", *names])]
    for i, row in enumerate(np.c_[keys, answers.T]):
        lines.append(",".join([f"q{i},s{subjects[i]}", *("ABCDEFGH"[x] for x in row)]))
    return ["ceiling", assay.write("a.csv", "\n".join(lines)), "--predicted", ",".join(names)]


def passes(leader, runner_up, items, disagreements):
    """Two models with so many passes, of which the runner-up's own are `disagreements`."""
    scores = np.zeros((2, items), int)
    scores[0, :leader] = scores[1, : runner_up - disagreements] = 1
    scores[1, leader : leader + disagreements] = 1
    return scores


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [
        (passes(4, 3, 100, 2), "floor"),
        (passes(97, 96, 100, 2), "ceiling"),
        (passes(99, 87, 100, 1), "none"),
        (passes(92, 91, 100, 6), "ceiling-suspected"),
        (passes(56, 56, 60, 1), "ceiling-suspected"),  # even 60 of 60 would not stand out
        (passes(920, 915, 1000, 60), "none"),
        (passes(60, 60, 100, 0), "none"),  # no gap at all, and room all the same
    ],
)
def test_the_rules_for_items(assay, scores, verdict):
    assert assay.json("ceiling", write(assay, scores))["verdict"] == verdict


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("kind", ["plain", "clusters", "repeats", "suite"])
def test_compare_and_power_say_the_same_of_the_leaders(assay, seed, kind):
    random = np.random.default_rng(seed)
    rates = np.array([0.66, 0.8, 0.66, 0.64, 0.6])[:, None, None]
    scores = random.binomial(
        1, rates, (5, 60 if kind == "repeats" else 150, 1 + (kind == "repeats"))
    )
    groups = random.geometric(0.15, scores.shape[1]).clip(max=12)
    columns = {"clusters": {"topic": groups}, "suite": {"task": groups.clip(max=3)}}.get(kind, {})
    words = [write(assay, scores, **columns), *["--cluster", "topic"] * (kind == "clusters")]
    result = assay.json("ceiling", *words)
    leaders = result["leaders"]
    [pair] = [
        pair
        for pair in assay.json("compare", *words)["pairs"]
        if {pair["a"], pair["b"]} == {leaders["a"], leaders["b"]}
    ]
    assert all(leaders[key] == pair[key] for key in ["test", "p", "significant"])
    means = {row["model"]: row["mean"]["value"] for row in result["models"]}
    assert leaders["mean"]["value"] == pytest.approx((means[pair["a"]] + means[pair["b"]]) / 2)
    planned = assay.json("power", *words, "--pair", f"{leaders['a']},{leaders['b']}")
    assert result["resolution"]["detectable_difference"] == pytest.approx(
        planned["detectable_difference"]
    )


@pytest.mark.parametrize("metric", ["auc", "rmse"])
def test_predictions_get_the_test_that_compare_gives_them(assay, metric):
    random = np.random.default_rng(1)
    actual = random.binomial(1, 0.3, 200) if metric == "auc" else random.normal(size=200)
    a, b = actual + random.normal(size=(2, 200)) * [[0.8], [1]]
    rows = [",".join(map(str, row)) for row in zip(actual, a, b, strict=True)]
    path = assay.write("p.csv", "\n".join(["actual,a,b", *rows]))
    words = [path, "--score" if metric == "auc" else "--predicted", "a,b"]
    result = assay.json("ceiling", *words)
    assert result["leaders"]["p"] == assay.json("compare", *words)["pairs"][0]["p"]
    planned = assay.json("power", *words)["detectable_difference"]
    assert result["resolution"]["detectable_difference"] == pytest.approx(planned)
    assert all(actual[int(row["task"]) - 1] == 1 for row in result["tasks"]["review"])


def test_adding_poor_models_does_not_undo_a_lead(assay):
    leaders = passes(77, 68, 80, 2)
    poor = np.random.default_rng(0).binomial(1, 0.4, (10, 80))
    alone, among = (assay.json("ceiling", write(assay, x)) for x in (leaders, np.r_[leaders, poor]))
    assert (alone["verdict"], alone["leaders"]["significant"]) == ("none", True)
    assert (among["verdict"], among["leaders"]["significant"]) == ("none", False)
    assert not among["certain"]


def test_many_guessers_are_still_at_the_floor(assay):
    scores = np.random.default_rng(0).binomial(1, 0.25, (60, 200))
    assert scores.mean(1).max() > 0.3
    assert assay.json("ceiling", write(assay, scores), "--chance", 0.25)["verdict"] == "floor"


def test_the_luckiest_of_many_equals_make_no_ceiling(assay):
    scores = np.random.default_rng(0).binomial(1, 0.92, (100, 100))
    result = assay.json("ceiling", write(assay, scores))
    assert result["leaders"]["mean"]["value"] > 0.96
    assert result["verdict"] != "ceiling"


def test_the_range_of_predictions_starts_at_the_commonest_class(assay):
    keys = (np.arange(1000) < 30).astype(int)
    answers = np.zeros((2, 1000), int)
    answers[0, 0] = 1
    result = assay.json(*write_answers(assay, keys, answers))
    assert (result["verdict"], result["range"]["bottom"]) == ("floor", pytest.approx(0.97))
    assert "always guessing 'A'" in result["answer"][0]
    answers[:, :15] = 1
    assert assay.json(*write_answers(assay, keys, answers))["verdict"] == "none"


def likeliest_gap(counts, runs):
    """Maximum likelihood and the posterior mean gap, by brute-force quadrature."""
    z, weights = np.polynomial.hermite_e.hermegauss(41)
    weights /= weights.sum()

    def cells(point):
        """Pass rates by model, item effect and interaction, and their weight for each count."""
        rates = special.ndtr(point[2:, None, None] + point[0] * z[:, None] + point[1] * z)
        rates = rates.clip(1e-12, 1 - 1e-12)
        return rates, stats.binom.pmf(np.arange(runs + 1), runs, rates[..., None]) * weights[
            :, None
        ]

    def by_effect(joint):
        fits = joint.sum(2)
        return np.prod([fits[m][:, counts[m]] for m in range(len(counts))], 0) * weights[:, None]

    start = np.r_[1, 0.5, np.zeros(len(counts))]
    fit = optimize.minimize(lambda point: -np.log(by_effect(cells(point)[1]).sum(0)).sum(), start)
    rates, joint = cells(fit.x)
    effects = by_effect(joint).T
    leaders = np.argsort(-counts.sum(1))[:2]
    random, gaps = np.random.default_rng(0), []
    for item, chances in enumerate(effects):
        drawn = random.choice(len(z), 200, p=chances / chances.sum())
        below = np.array([joint[m, drawn, :, k] for m, k in enumerate(counts[:, item])]).cumsum(2)
        nodes = (below < random.random((len(counts), 200, 1)) * below[..., -1:]).sum(2)
        truths = np.array([rates[m, drawn, nodes[m]] for m in range(len(counts))])
        gaps.append(np.mean(truths.max(0) - truths[leaders].mean(0)))
    return np.mean(gaps)


@pytest.mark.parametrize(("spread", "runs"), [(0.5, 5), (0.8, 2), (1.5, 4)])
def test_the_shrunk_gap_agrees_with_maximum_likelihood(assay, spread, runs):
    random = np.random.default_rng(runs)
    effects = random.normal(size=600) + spread * random.normal(size=(4, 600))
    rates = special.ndtr(np.array([[0], [0.2], [0.5], [0.6]]) + effects)
    scores = random.binomial(1, rates[..., None], (4, 600, runs))
    shrunk = assay.json("ceiling", write(assay, scores))["shrunk_gap"]
    assert shrunk["value"] == pytest.approx(likeliest_gap(scores.sum(2), runs), abs=0.01)
    assert shrunk["low"] < rates.max(0).mean() - rates[2:].mean() < shrunk["high"]
    failures = assay.json("ceiling", write(assay, 1 - scores), "--lower-is-better")
    assert failures["shrunk_gap"]["value"] == pytest.approx(shrunk["value"], abs=1e-6)


def test_the_shrunk_gap_of_numbers_is_the_normal_posterior(assay):
    random = np.random.default_rng(3)
    truths = np.array([[0], [0.2], [0.3]]) + random.normal(size=500)
    scores = random.normal(random.normal(truths, 0.6)[..., None], 1, (3, 500, 4))
    means, noise = scores.mean(2), scores.var(2, ddof=1).mean() / 4
    abilities = means.mean(1, keepdims=True)
    residuals = means - abilities - (means - abilities).mean(0)
    kept = 1 - noise / ((residuals**2).sum() / (2 * 499))
    draws = random.normal(abilities + kept * residuals, np.sqrt(kept * noise), (400, 3, 500))
    expected = (draws.max(1) - draws[:, np.argsort(-abilities[:, 0])[:2]].mean(1)).mean()
    shrunk = assay.json("ceiling", write(assay, scores))["shrunk_gap"]
    assert shrunk["value"] == pytest.approx(expected, rel=0.02)


def test_a_baseline_does_not_pass_luck_off_as_skill(assay):
    random = np.random.default_rng(5)
    scores = random.normal(random.normal(size=(1, 100, 1)), 0.2, (4, 100, 3))
    scores[3] = -10
    equals, all_four = (assay.json("ceiling", write(assay, x)) for x in (scores[:3], scores))
    assert all_four["shrunk_gap"]["value"] == pytest.approx(equals["shrunk_gap"]["value"])
    assert equals["shrunk_gap"]["value"] < equals["gap"]["value"] / 2


def test_runs_that_never_differ_hold_no_luck_and_single_runs_cannot_tell(assay):
    scores = np.random.default_rng(4).binomial(1, 0.6, (3, 50, 1))
    assert assay.json("ceiling", write(assay, scores))["shrunk_gap"]["value"] is None
    result = assay.json("ceiling", write(assay, scores.repeat(3, 2)))
    assert result["shrunk_gap"] == result["gap"]


def quiz(seed, items, ability, wrong_share, models=10):
    """Keys, answers, and which keys are wrong. Each item has its own tempting wrong answers."""
    random = np.random.default_rng(seed)
    truths = random.integers(4, size=items)
    odds = random.normal(ability, 0.3, (models, 1)) + 1.5 * random.normal(size=items)
    lures = random.dirichlet([0.7] * 3, items).cumsum(1)
    errors = 1 + (random.random((models, items, 1)) > lures[:, :2]).sum(2)
    answers = (truths + errors * (random.logistic(size=odds.shape) > odds)) % 4
    is_wrong = random.random(items) < wrong_share
    return (truths + is_wrong * random.integers(1, 4, items)) % 4, answers, is_wrong


def listed(result, count):
    return [int(row["task"][1:]) for row in result["tasks"]["review"][:count]]


def test_wrong_keys_come_first_and_count_against_the_room(assay):
    keys, answers, is_wrong = quiz(0, 600, 4, 0.15)
    words = write_answers(assay, keys, answers)
    result = assay.json(*words)
    assert is_wrong[listed(result, 80)].mean() > 0.95
    assert result["tasks"]["broken"] == pytest.approx(is_wrong.sum(), rel=0.1)
    assert (result["verdict"], result["certain"]) == ("ceiling-suspected", False)
    first = result["tasks"]["review"][0]
    key, answer = (("ABCD"[x[int(first["task"][1:])]]) for x in (keys, answers[0]))
    assert first["why"] == f"10 of 10 able models answer {answer}, where the key is {key}"
    assert "harder" not in assay.text(*words)
    table = csv.DictReader(io.StringIO(assay.text(*words, "--format", "csv:table=review")))
    assert list(table) == result["tasks"]["review"]


def test_the_chances_of_wrong_keys_agree_with_scipy(assay):
    keys, answers, _ = quiz(1, 500, 2, 0.1)
    votes = np.stack([(answers == (keys + step) % 4).sum(0) for step in range(4)], 1)

    def joint(point):
        """By item and true answer, the key first."""
        a, b, spread = np.exp(point[:3])
        share = special.expit(point[3])
        columns = []
        for truth in range(4):
            others = np.delete(votes, truth, 1)
            errors = others.sum(1)
            scatter = (
                special.gammaln(spread)
                - special.gammaln(spread + errors)
                + (special.gammaln(spread / 3 + others) - special.gammaln(spread / 3)).sum(1)
            )
            fit = special.betaln(a + votes[:, truth], b + errors) - special.betaln(a, b) + scatter
            columns.append(np.exp(fit) * (share / 3 if truth else 1 - share))
        return np.stack(columns, 1)

    fit = optimize.minimize(lambda x: x @ x / 50 - np.log(joint(x).sum(1)).sum(), [0, 0, 0, -2])
    expected = 1 - joint(fit.x)[:, 0] / joint(fit.x).sum(1)
    text = assay.text(*write_answers(assay, keys, answers), "--format", "csv")
    found = [float(row["broken"]) for row in csv.DictReader(io.StringIO(text))]
    assert found == pytest.approx(expected * (votes[:, 1:].max(1) > votes[:, 0]), abs=0.002)


def test_a_cluster_with_many_wrong_keys_raises_the_odds_of_its_others(assay):
    subjects = np.arange(1500) // 100
    keys, answers, is_wrong = quiz(2, 1500, 1, np.where(subjects < 2, 0.4, 0.01), models=5)
    words = write_answers(assay, keys, answers, subjects)
    alone, pooled = assay.json(*words), assay.json(*words, "--cluster", "subject")
    assert is_wrong[listed(pooled, 60)].sum() >= is_wrong[listed(alone, 60)].sum() + 10


def test_hard_items_are_listed_but_do_not_look_broken(assay):
    keys, answers, _ = quiz(3, 600, 0, 0)
    assert assay.json(*write_answers(assay, keys, answers))["tasks"]["broken"] == 0
    scores = np.random.default_rng(3).binomial(1, 0.97, (10, 300))
    scores[:, :100] = 0
    result = assay.json("ceiling", write(assay, scores))
    assert (result["verdict"], result["tasks"]["broken"]) == ("none", 0)
    assert listed(result, 1000) == list(range(100))
    assert result["tasks"]["review"][0]["why"] == "10 of 10 able models fail it"


def test_taking_a_rare_class_for_a_common_one_breaks_no_item(assay):
    random = np.random.default_rng(4)
    keys = random.choice(3, 2000, p=[0.7, 0.2, 0.1])
    answers = np.where(random.random((6, 2000)) < 0.01, random.integers(3, size=(6, 2000)), keys)
    answers[:, (keys == 2) & (random.random(2000) < 0.6)] = 0
    result = assay.json(*write_answers(assay, keys, answers))
    assert (result["verdict"], round(result["tasks"]["broken"])) == ("none", 0)


def test_weak_models_have_no_say(assay):
    keys, answers, _ = quiz(5, 300, 3, 0.1)
    guessers = np.zeros((12, 300), int)
    results = [
        assay.json(*write_answers(assay, keys, each))
        for each in (answers, np.r_[answers, guessers])
    ]
    assert all(results[0]["tasks"][key] == results[1]["tasks"][key] for key in ["review", "broken"])


def test_mmlu_reduxs_faults_are_found(assay, data):
    path = data / "evals/mmlu_redux_answers.csv"
    words = ["ceiling", path, "--predicted", path.read_text().splitlines()[0].split(",", 3)[3]]
    faults = {line.split(",")[0] for line in path.with_name("mmlu_redux_faults.csv").open()}
    review = assay.json(*words, "--cluster", "subject")["tasks"]["review"]
    assert sum(row["task"] in faults for row in review[:100]) >= 55
    virology = assay.text(*words, "--where", "subject=virology")
    assert "look broken" in virology
    assert "harder" not in virology


@pytest.mark.parametrize("top", [2, 3, 10, 134])
def test_swe_bench_is_hard_and_not_broken(assay, data, top):
    result = assay.json("ceiling", data / "leaderboards/swebench/verified_wide.csv", "--top", top)
    assert (result["verdict"], result["certain"]) == ("none", True)
    assert result["tasks"]["broken"] <= 5
