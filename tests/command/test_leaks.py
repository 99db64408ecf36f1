"""The warnings that come before training: each where it is due, and not otherwise."""

import numpy as np
import pandas as pd
import pytest


def sample(rows=200, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 3)), columns=list("abc"))
    return frame.assign(y=np.where(frame.a + random.normal(size=rows) > 0, "yes", "no"))


def warnings(assay, frame, *words):
    name = assay.write("d.csv", frame.to_csv(index=False))
    notes = assay.json("run", name, "-l", "baseline", "--target", "y", *words)["notes"]
    codes = ("duplicates", "identifier", "target-leak")
    return {note["code"]: note["text"] for note in notes if note["code"] in codes}


def test_copies_are_found_unless_groups_hold_them(assay):
    once = sample().assign(who=[f"p{i}" for i in range(200)])
    twice = pd.concat([once, once])
    apart = ("--ignore", "who", "--split-copies")
    assert list(warnings(assay, twice, *apart)) == ["duplicates"]
    assert list(warnings(assay, twice, *apart, "--plan", "loo")) == ["duplicates"]
    assert not warnings(assay, twice, "--group", "who")
    assert not warnings(assay, twice, "--ignore", "who")
    assert list(warnings(assay, twice.assign(who=range(400)), "--split-copies")) == ["duplicates"]


def test_copies_in_a_test_file_are_counted(assay):
    test = assay.write("t.csv", pd.concat([sample(30, 1), sample()[:10]]).to_csv(index=False))
    assert "25.0% of the test rows" in warnings(assay, sample(), "--test-data", test)["duplicates"]


@pytest.mark.parametrize("width", [1, 3, 7, 10, 14])
def test_repeats_in_a_small_space_are_natural(assay, width):
    bits = np.random.default_rng(width).random((600, width + 1)) < 0.3
    assert not warnings(assay, pd.DataFrame(bits, columns=[*"abcdefghijklmn"[:width], "y"]))


def test_a_run_of_numbers_that_may_be_an_id_or_a_measurement(assay):
    frame = sample().assign(ticket=np.arange(200) + 1001)
    assert "--ignore ticket" in warnings(assay, frame)["identifier"]
    assert not warnings(assay, frame, "--feature", "ticket")


def test_a_column_that_gives_the_class_away(assay):
    frame = sample()
    is_yes = frame.y == "yes"
    for leak in (is_yes * 9 + frame.b, is_yes.map({True: "p", False: "q"})):
        assert warnings(assay, frame.assign(z=leak))["target-leak"].endswith("--ignore z")
    assert "'z' is missing" in warnings(assay, frame.assign(z=frame.b.where(is_yes)))["target-leak"]
    assert not warnings(assay, frame.assign(z=is_yes ^ (frame.index % 20 == 0)))


def test_a_rare_class_neither_hides_nor_fakes_a_leak(assay):
    frame = sample(5000).assign(y=np.arange(5000) % 250 == 0)
    assert not warnings(assay, frame)
    assert "target-leak" in warnings(assay, frame.assign(z=frame.y * 20 + frame.b))


@pytest.mark.parametrize("rows", [40, 1000])
def test_a_column_that_gives_a_number_away(assay, rows):
    frame = sample(rows)
    assert "target-leak" in warnings(assay, frame.assign(y=np.exp(frame.a)))
    assert not warnings(assay, frame.assign(y=frame.a + frame.b / 2))


def test_a_leak_is_found_among_many_features_as_among_few(assay):
    found = []
    for seed in range(3):
        frame = pd.DataFrame(np.random.default_rng(seed).normal(size=(300, 120))).add_prefix("x")
        for y in (np.exp(frame.x7), np.where(frame.x7 > 1, "p", "q"), abs(frame.x7) > 0.7):
            found.append(warnings(assay, frame.assign(y=y)))
            assert found[-1] == warnings(assay, frame.iloc[:, :9].assign(y=y))
    assert sum("'x7'" in each.get("target-leak", "") for each in found) > len(found) / 2


def test_wide_noise_has_no_leak(assay):
    frame = pd.DataFrame(np.random.default_rng(0).random((24, 3000)).round(4)).add_prefix("x")
    assert not warnings(assay, frame.assign(y=["p", "q"] * 12))


@pytest.mark.parametrize("name", ["IR", "VO", "MU", "BC", "SO"])
def test_strong_features_of_real_data_are_no_leak(assay, data, name):
    codes = assay.notes(assay.json("run", data / f"holte/{name}.arff", "-l", "baseline"))
    assert not {"target-leak", "duplicates", "identifier"} & set(codes)
