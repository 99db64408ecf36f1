"""ripper, held to concepts with known rules and to Weka's JRip."""

import itertools

import numpy as np
import pandas as pd
import pytest

HOLTE = ["BC", "G2", "GL", "HD", "HE", "HO", "IR", "LA", "LY", "SO", "V1", "VO"]


def concept(seed, rows, noise=0.0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.integers(0, 10, (rows, 4)), columns=["a", "b", "c", "d"])
    frame["colour"] = random.choice(["red", "green", "blue"], rows)
    holds = (frame.a < 3) & (frame.b > 4) | (frame.c > 6) & (frame.colour == "red")
    frame["y"] = np.where(holds ^ (random.random(rows) < noise), "yes", "no")
    return frame


def result(assay, frame, test, *flags):
    frame.to_csv(assay.folder / "train.csv", index=False)
    test.to_csv(assay.folder / "test.csv", index=False)
    found = assay.json("run", "train.csv", "--test-data", "test.csv", "-l", "ripper", *flags)
    return found["results"][0]["metrics"]["accuracy"]["value"]


@pytest.mark.parametrize("seed", range(3))
def test_it_finds_the_true_rules_through_noise(assay, seed):
    assert result(assay, concept(seed, 2000, noise=0.1), concept(9, 2000)) > 0.99


def test_it_does_not_memorise_noise(assay):
    frame = concept(1, 1000)
    frame["y"] = np.random.default_rng(2).choice(["yes", "no"], 1000, p=[0.3, 0.7])
    assert result(assay, frame, frame) < (frame["y"] == "no").mean() + 0.01


def test_a_table_of_counts_is_learned_like_its_rows(assay):
    frame = pd.DataFrame(itertools.product("pq", repeat=3), columns=["a", "b", "c"])
    frame["count"] = 50
    frame["y"] = np.where((frame.a == "p") & ((frame.b == "p") | (frame.c == "p")), "yes", "no")
    assert result(assay, frame, frame, "--weight", "count") == 1


def test_a_rule_can_ask_that_a_value_be_known(assay):
    frame = pd.DataFrame({"x": [*range(10, 40), *[None] * 70], "y": ["yes"] * 30 + ["no"] * 70})
    test = pd.DataFrame({"x": [-5, 99, None], "y": ["yes", "yes", "no"]})
    assert result(assay, frame, test) == 1


@pytest.mark.parametrize("name", HOLTE)
def test_it_is_as_accurate_as_jrip(assay, data, name):
    jrip = pd.read_csv(data / "holte/weka_reference.csv", index_col="dataset")["ripper"][name]
    plan = "holdout:test=0.333,repeats=200,stratify=no"
    found = assay.json("run", data / f"holte/{name}.arff", "-l", "ripper", "--plan", plan)
    assert found["results"][0]["metrics"]["accuracy"]["value"] == pytest.approx(jrip, abs=0.02)
