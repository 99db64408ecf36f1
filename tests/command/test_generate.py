"""`assay generate`: each generator against its definition and its published Bayes error."""

import csv
import io
import signal
import subprocess
import time

import numpy as np
import pytest


def with_rows(spec, rows):
    return f"{spec}{',' if ':' in spec else ':'}rows={rows}"


def sample(assay, spec, *flags):
    """The features, the true means or probabilities, the truth's names and the target."""
    header, *rows = csv.reader(io.StringIO(assay.text("generate", spec, "--truth", *flags)))
    width = sum(name.startswith("x") for name in header)
    cells = np.array([row[:-1] for row in rows], dtype=float)
    names = [name.removeprefix("prob_") for name in header[width:-1]]
    return cells[:, :width], cells[:, width:], names, np.array([row[-1] for row in rows])


@pytest.mark.parametrize(
    ("spec", "published", "slack"),
    [
        ("waveform", 0.14, 0.01),  # Breiman et al. estimated it from one sample
        ("led", 0.26, 0.001),
        ("led:features=24,noise=0", 0, 0),
        ("gaussians:error=0.2,features=5", 0.2, 0),
        ("noise:classes=4", 0.75, 0),
        ("esl-knn", 0, 0),
        ("esl-subset", 0, 0),
    ],
)
def test_the_truth_is_calibrated_and_gives_the_bayes_error(assay, spec, published, slack):
    stated = assay.json("generate", with_rows(spec, 1))["bayes_error"]
    assert stated == pytest.approx(published, abs=slack + 1e-12)
    _, chances, names, target = sample(assay, with_rows(spec, 10000))
    assert chances.sum(axis=1) == pytest.approx(1)
    assert np.mean(1 - chances.max(axis=1)) == pytest.approx(stated, abs=0.006)
    assert np.mean(np.array(names)[chances.argmax(axis=1)] != target) == pytest.approx(
        stated, abs=0.015
    )


def test_waveform_probabilities_match_quadrature(assay):
    features, chances, _, _ = sample(assay, "waveform:rows=50,features=25")
    first, second, third = (np.maximum(6 - abs(np.arange(1, 22) - at), 0) for at in (11, 15, 7))
    nodes, weights = np.polynomial.legendre.leggauss(100)
    mix = (nodes[:, None] + 1) / 2
    densities = np.array(
        [
            np.exp(-((features[:, None, :21] - mix * a - (1 - mix) * b) ** 2).sum(2) / 2) @ weights
            for a, b in [(first, second), (first, third), (second, third)]
        ]
    ).T
    assert chances == pytest.approx(densities / densities.sum(1, keepdims=True), rel=1e-8, abs=0)


def test_friedman1_follows_its_formula(assay):
    features, truth, _, target = sample(assay, "friedman1:rows=4000,noise=2")
    x = features.T
    mean = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
    assert truth[:, 0] == pytest.approx(mean)
    assert np.std(target.astype(float) - mean) == pytest.approx(2, rel=0.04)


def test_the_esl_targets_follow_their_rules(assay):
    features, _, _, target = sample(assay, "esl-knn")
    assert features.shape == (80, 20)
    assert list(target == "1") == list(features[:, 0] > 0.5)
    features, truth, names, target = sample(assay, "esl-subset:problem=regression")
    assert names == ["true_mean"]
    assert list(target == "1") == list(features[:, :10].sum(1) > 5) == list(truth[:, 0] == 1)


def test_every_way_out_gives_the_same_rows(assay):
    spec = "waveform:rows=3000"  # long enough to be written in several pieces
    text = assay.text("generate", spec)
    assay.text("generate", spec, "-o", "out.data")
    assert (assay.folder / "out.data").read_text() == text
    header, *rows = csv.reader(io.StringIO(text))
    result = assay.json("generate", spec)
    assert result["columns"] == header
    assert result["rows"] == [[*map(float, row[:-1]), row[-1]] for row in rows]
    assert text.startswith(assay.text("generate", "waveform:rows=10"))
    assert not text.startswith(assay.text("generate", "waveform:rows=10", "--seed", 2))


def has_written(process):
    with open(f"/proc/{process.pid}/io") as counts:
        return int(counts.read().partition("wchar:")[2].split()[0]) > 100_000


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("name", ["out.csv", "out.json"])
def test_an_interrupt_leaves_no_file(assay, name, ending):
    words = [assay.program, "generate", "waveform:rows=10000000", "-o", name]
    with subprocess.Popen(words, cwd=assay.folder) as process:
        while process.poll() is None and not has_written(process):
            time.sleep(0.01)
        process.send_signal(ending)
    assert process.returncode == -ending
    assert not any(assay.folder.iterdir())


def test_run_reads_every_generator_as_its_own_problem(assay):
    for entry in assay.json("list", "generators")["generators"]:
        data = assay.text("generate", entry["name"])
        metrics = assay.json("run", "-", "-l", "baseline", stdin=data)["results"][0]["metrics"]
        problem = assay.json("generate", entry["name"])["problem"]
        assert ("accuracy" in metrics) == (problem == "classification")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["wavefrom"], "did you mean 'waveform'"),
        (["gaussians:error=0.7"], "error"),
        (["friedman1:features=4"], "features"),
    ],
)
def test_refusals(assay, words, message):
    assert message in assay.refusal("generate", *words, status=2)
