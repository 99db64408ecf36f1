"""Files and flags that would mislead, or destroy data, if they passed without a word."""

import pytest


def weighted(scale):
    rows = (f"{i % 7},{(1 + i % 3) * scale},{'ab'[i % 7 > 3]}\n" for i in range(60))
    return "x,w,y\n" + "".join(rows)


@pytest.mark.parametrize("learner", ["c45", "cart", "logistic", "knn:k=[3,5]"])
@pytest.mark.parametrize("scale", [1 / 120, 100.25])
def test_weights_that_are_not_counts_are_scaled_to_average_1(assay, scale, learner):
    def loss(scale, *flags):
        words = ("run", assay.write("d.csv", weighted(scale)), "--weight", "w", "-m", "brier")
        return assay.json(*words, "-l", learner, *flags)["results"][0]["metrics"]["brier"]["value"]

    assert loss(scale) == pytest.approx(loss(0.5))
    if learner == "logistic":
        assert loss(scale, "--raw-weights") != pytest.approx(loss(0.5))
        assert loss(100) == loss(100, "--raw-weights")


@pytest.mark.parametrize("first_row", ["name,1,a", "p,low,a"])
def test_a_short_header_is_not_taken_for_a_title(assay, first_row):
    name = assay.write("d.csv", f"x,y\n{first_row}\nq,2,b\nr,3,a\ns,4,b\n")
    assert "line 2: has 3 cells, but line 1 has 2" in assay.refusal("split", name, "--plan", "loo")


def test_a_title_that_could_be_a_header_yields_to_a_plain_one(assay):
    name = assay.write("d.csv", "Results, May\nx,z,y\n1,2,b\n2,3,a\n3,4,b\n")
    assert len(assay.json("split", name, "--plan", "loo")["splits"]) == 3


@pytest.mark.parametrize(
    "flags",
    [
        "--save-scores d.csv",
        "--save-predictions ./d.csv",
        "--test-data t.csv --save-scores t.csv",
        "--test-data t.csv -o t.csv",
        "--save-scores new.csv --save-predictions ./new.csv",
        "-o new.csv --save-scores new.csv",
    ],
)
def test_no_output_overwrites_another_file_of_the_run(assay, flags):
    names = [assay.write(name, weighted(1)) for name in ("d.csv", "t.csv")]
    assay.refusal("run", "d.csv", "-l", "nb", *flags.split(), status=2)
    assert {path.name: path.read_text() for path in assay.folder.iterdir()} == dict.fromkeys(
        names, weighted(1)
    )
