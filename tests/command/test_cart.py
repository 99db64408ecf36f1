"""cart and forest, held to scikit-learn and to brute force."""

import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor


def outputs(assay, frame, learners, *flags, test=None):
    """For each learner, its predicted value or its probability of class c0, row by row."""
    problem = "regression" if frame["y"].dtype == float else "classification"
    frame.to_csv(assay.folder / "train.csv", index=False)
    (frame if test is None else test).to_csv(assay.folder / "test.csv", index=False)
    words = ["--test-data", "test.csv", "--target", "y", "--problem", problem, *flags]
    words += [word for learner in learners for word in ("-l", learner)]
    assay.text("run", "train.csv", *words, "--save-predictions", "saved.csv")
    saved = pd.read_csv(assay.folder / "saved.csv")
    column = "predicted" if problem == "regression" else "prob_c0"
    return [saved[column][saved["model"] == learner].to_numpy() for learner in learners]


def sample(seed, rows=300, classes=0, missing=0.0):
    random = np.random.default_rng(seed)
    features = random.integers(0, [5, 60, 100000], size=(rows, 3)).astype(float)
    values = np.sin(features[:, 0]) + features[:, 1] / 30 + features[:, 2] / 1e5
    values += random.normal(size=rows) / 2
    features[random.random(features.shape) < missing] = np.nan
    frame = pd.DataFrame(features, columns=["a", "b", "c"])
    frame["w"] = random.uniform(1, 3, rows)
    frame["y"] = [f"c{int(value) % classes}" for value in values] if classes else values
    return frame


def reference(frame, **settings):
    has_values = frame["y"].dtype == float
    kind = DecisionTreeRegressor if has_values else DecisionTreeClassifier
    features = frame[["a", "b", "c"]]
    tree = kind(random_state=0, **settings).fit(features, frame["y"], sample_weight=frame["w"])
    path = tree.cost_complexity_pruning_path(features, frame["y"], sample_weight=frame["w"])
    fitted = tree.predict(features) if has_values else tree.predict_proba(features)[:, 0]
    return fitted, np.unique(path.ccp_alphas)


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("missing", [0, 0.15])
def test_depth_and_min_leaf_match_scikit_learn(assay, classes, missing):
    frame = sample(1, classes=classes, missing=missing)
    learners = ["cart:depth=3", "cart:alpha=0,min_leaf=25"]
    shallow, coarse = outputs(assay, frame, learners, "--weight", "w")
    assert shallow == pytest.approx(reference(frame, max_depth=3)[0])
    assert coarse == pytest.approx(
        reference(frame, min_weight_fraction_leaf=25 / frame["w"].sum())[0]
    )


@pytest.mark.parametrize("classes", [0, 3])
def test_the_pruning_path_matches_scikit_learn(assay, classes):
    frame = sample(2, classes=classes)
    knots = reference(frame, max_depth=5)[1][-12:]
    alphas = [float(knot * side) for knot in knots for side in (0.999999, 1.000001)]
    learners = [f"cart:depth=5,alpha={alpha!r}" for alpha in alphas]
    for alpha, fitted in zip(alphas, outputs(assay, frame, learners, "--weight", "w"), strict=True):
        assert fitted == pytest.approx(reference(frame, max_depth=5, ccp_alpha=alpha)[0])


@pytest.mark.parametrize("has_classes", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_a_nominal_split_is_the_best_of_all_subsets(assay, has_classes, seed):
    random = np.random.default_rng(seed)
    codes = random.integers(0, 8, 200)
    target = random.random(8)[codes] + random.normal(size=200) / 3
    target = (target > 0.5).astype(float) if has_classes else target
    frame = pd.DataFrame({"x": [f"level{code}" if code else None for code in codes]})
    frame["y"] = np.where(target, "c0", "c1") if has_classes else target
    sides = [np.isin(codes, s) for n in range(1, 5) for s in itertools.combinations(range(8), n)]
    best = min(sum(target[part].var() * part.sum() for part in (side, ~side)) for side in sides)
    (fitted,) = outputs(assay, frame, ["cart:depth=1"])
    assert ((fitted - target) ** 2).sum() == pytest.approx(best)


def test_what_training_lacked_goes_to_the_heavier_side(assay):
    for light, heavy in [(1, 2), (2, 1)]:
        for values, new in [((light, heavy), None), ((f"v{light}", f"v{heavy}"), "new")]:
            frame = pd.DataFrame({"x": np.repeat(values, [3, 7]), "y": [0.5] * 3 + [9.5] * 7})
            test = pd.DataFrame({"x": [values[0], new, None], "y": [1.5, 2.5, 3.5]})
            assert list(outputs(assay, frame, ["cart"], test=test)[0]) == [0.5, 9.5, 9.5]


def test_a_split_without_gain_opens_the_way_to_parity(assay):
    frame = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": ["c0", "c1", "c1", "c0"]})
    frame["w"] = 100
    for fitted in outputs(assay, frame, ["cart", "forest"], "--weight", "w"):
        assert list(fitted) == [1, 0, 0, 1]


def test_the_default_prunes_noise_and_keeps_signal(assay):
    frame, test = sample(3, rows=1000), sample(4, rows=1000)
    pruned, full = outputs(assay, frame, ["cart", "cart:alpha=0"], test=test)
    assert np.mean((pruned - test["y"]) ** 2) < 0.4 < np.mean((full - test["y"]) ** 2)


def test_the_scale_and_offset_of_a_target_do_not_matter(assay):
    frame = sample(5)
    (plain,) = outputs(assay, frame, ["cart:depth=4"])
    for scale, offset in [(1e200, 0), (1e-200, 0), (1, 1e9)]:
        (moved,) = outputs(assay, frame.assign(y=frame["y"] * scale + offset), ["cart:depth=4"])
        assert (moved - offset) / scale == pytest.approx(plain, abs=1e-5)


def test_a_tree_may_be_as_deep_as_it_has_rows(assay):
    frame = pd.DataFrame({"x": range(3000), "y": ["c0", "c1"] * 1500})
    assert list(outputs(assay, frame, ["cart:alpha=0"])[0]) == [1, 0] * 1500


def test_a_forest_is_as_good_as_scikit_learns_at_any_thread_count(assay):
    frame, test = sample(6).drop(columns="w"), sample(7, rows=1000).drop(columns="w")
    (serial,) = outputs(assay, frame, ["forest"], "--threads", 1, test=test)
    (parallel,) = outputs(assay, frame, ["forest"], "--threads", 3, test=test)
    assert list(serial) == list(parallel)
    peer = RandomForestRegressor(max_features=1, random_state=0).fit(frame.iloc[:, :3], frame["y"])
    error = np.mean((peer.predict(test.iloc[:, :3]) - test["y"]) ** 2)
    assert np.mean((serial - test["y"]) ** 2) == pytest.approx(error, rel=0.05)


def test_a_forest_refuses_more_features_than_there_are(assay):
    sample(8).to_csv(assay.folder / "d.csv", index=False)
    assert "only 4" in assay.refusal("run", "d.csv", "-l", "forest:features=5", status=2)


def test_with_times_cart_does_not_memorise_stretches_of_rows(assay):
    """The target is constant for 20 rows at a time, and the one feature only tells the time."""
    values = np.repeat(np.random.default_rng(2).normal(size=20), 20)
    frame = pd.DataFrame({"t": np.arange(400), "x": np.arange(400) / 7, "y": values})
    frame.to_csv(assay.folder / "a.csv", index=False)

    def leaves(flag):
        report = assay.json("model", "a.csv", flag, "t", "-l", "cart", "--plan", "holdout")
        return report["results"][0]["complexity"]["leaves"]

    assert leaves("--ignore") >= 15
    assert leaves("--time") <= 5


def test_a_test_of_whether_a_value_is_missing_says_so_once(assay):
    name = assay.write("a.csv", "x,y\n" + "".join(f"{i / 3},a\n,b\n" for i in range(10)))
    (result,) = assay.json("model", name, "-l", "cart")["results"]
    assert [rule["conditions"] for rule in result["rules"]] == ["x is known", "x is missing"]


@pytest.mark.parametrize("classes", ["ab", "ba"])
def test_one_level_against_the_rest_costs_the_same_bits_on_either_side(assay, classes):
    rows = "".join(f"{level},{classes[level == 'p']}\n" for level in "pqrs" * 10)
    (result,) = assay.json("model", assay.write("a.csv", "c,y\n" + rows), "-l", "cart")["results"]
    assert sorted(rule["conditions"] for rule in result["rules"]) == ["c != p", "c = p"]
    nodes, level, predictions = 3, np.log2(4), 2
    assert result["criteria"]["model_bits"] == pytest.approx(nodes + level + predictions)


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("missing", ["low", "high", "apart"])
def test_a_forest_finds_a_threshold_that_lies_within_a_quantile(assay, classes, missing):
    random = np.random.default_rng(3)
    frame = pd.DataFrame(random.uniform(size=(3000, 3)), columns=["a", "b", "c"])
    is_high = (frame["b"] > 0.3217) | (missing == "apart")
    frame["b"] += is_high  # a gap, so that every sample puts the threshold between the same rows
    lacks = random.random(3000) < 0.1
    frame.loc[lacks, "b"] = np.nan
    is_high[lacks] = missing == "high"
    others = random.integers(1, max(classes, 2), 3000)
    frame["y"] = [f"c{label}" for label in others * ~is_high] if classes else is_high * 1.0
    (found,) = outputs(assay, frame, ["forest:trees=5,depth=1,features=3"])
    assert found == pytest.approx(is_high.to_numpy(float))


@pytest.mark.parametrize("classes", [0, 2, 5])
def test_large_nodes_are_cut_where_scikit_learn_cuts_them(assay, classes):
    frame = sample(4, rows=6000, classes=classes, missing=0.05)
    frame["w"] /= 2  # near 1, so that they count as they are
    (found,) = outputs(assay, frame, ["cart:alpha=0,min_leaf=150"], "--weight", "w")
    assert found == pytest.approx(
        reference(frame, min_weight_fraction_leaf=150 / frame["w"].sum())[0]
    )
