"""Stopping early, on files and on pipes, held to a plain mixture of bets."""

import json
import subprocess

import numpy as np
import pytest

BETS = 0.9 * 2 ** (-np.arange(16) / 2)
WEIGHTS = BETS * (1 - BETS) / (BETS * (1 - BETS)).sum()


def draw(rates=(0.6, 0.72), count=3000, seed=0):
    return (np.random.default_rng(seed).random((count, len(rates))) < rates) * 1


def lines(scores, header="id,old,new"):
    return [
        header + "\n",
        *(f"q{i}," + ",".join(map(str, row)) + "\n" for i, row in enumerate(scores)),
    ]


def wealth(gains, null=0.0):
    factors = 1 + BETS * (np.asarray(gains)[:, None] - null) / (1 + null)
    return np.exp(np.log(factors).cumsum(0)) @ WEIGHTS


def stop_of(gains, null=0.0):
    return int((wealth(gains, null) > 40).argmax()) + 1


def test_it_stops_when_the_wealth_passes_two_over_alpha(assay):
    scores = draw()
    gains = scores[:, 1] - scores[:, 0]
    result = assay.json("compare", assay.write("s.csv", "".join(lines(scores))), "--sequential")
    stop = stop_of(gains)
    assert (result["sequential"]["decision"], result["sequential"]["stopped_at"]) == ("new", stop)
    found = result["pairs"][0]["difference"]
    assert found["value"] == pytest.approx(-gains[:stop].mean())
    assert wealth(gains[:stop], -found["high"])[-1] == pytest.approx(40)
    assert wealth(-gains[:stop], found["low"])[-1] == pytest.approx(40)
    lower = assay.json("compare", "s.csv", "--sequential", "--lower-is-better")
    assert lower["sequential"] == {**result["sequential"], "decision": "old"}


def test_grades_stop_no_sooner_than_without_the_grid(assay):
    grades = np.random.default_rng(0).uniform(0, 9, (3000, 2)).round(3) + [0, 1]
    name = assay.write("s.csv", "".join(lines(grades)))
    assert "--min 0 --max 10" in assay("compare", name, "--sequential").stderr
    found = assay.json("compare", name, "--sequential", "--min", 0, "--max", 10)["sequential"]
    assert 0 <= found["stopped_at"] - stop_of((grades[:, 1] - grades[:, 0]) / 10) <= 2
    assert "line" in assay.refusal("compare", name, "--sequential", "--min", 0, "--max", 5)


def test_equal_models_are_undecided_or_equivalent(assay):
    name = assay.write("s.csv", "".join(lines(draw((0.7, 0.7)))))
    found = assay.json("compare", name, "--sequential")["sequential"]
    assert (found["decision"], found["stopped_at"], found["items"]) == (None, None, 3000)
    within = assay.json("compare", name, "--sequential", "--tolerance", 0.08)
    assert within["sequential"]["decision"] == "equivalent"
    assert (
        -0.08
        < within["pairs"][0]["difference"]["low"]
        < within["pairs"][0]["difference"]["high"]
        < 0.08
    )


def test_of_three_models_one_must_beat_both(assay):
    name = assay.write("s.csv", "".join(lines(draw((0.3, 0.7, 0.8)), "id,a,b,c")))
    assert assay.json("compare", name, "--sequential")["sequential"]["decision"] == "c"


@pytest.mark.parametrize(
    ("rates", "flags", "outcome"),
    [
        ((0.6, 0.72), ["--require-better", "new"], "passed"),
        ((0.6, 0.72), ["--require-better", "old"], "failed"),
        ((0.7, 0.7), ["--require-better", "new"], "inconclusive"),
        ((0.7, 0.7), ["--require-no-worse", "new", "--tolerance", 0.08], "passed"),
        ((0.8, 0.6), ["--require-no-worse", "new", "--tolerance", 0.05], "failed"),
    ],
)
def test_gates(assay, rates, flags, outcome):
    done = assay(
        "compare",
        "-",
        "--sequential",
        *flags,
        "--format",
        "json",
        stdin="".join(lines(draw(rates))),
    )
    result = json.loads(done.stdout)
    assert (done.returncode, result["gate"]["outcome"]) == (
        0 if outcome == "passed" else 3,
        outcome,
    )
    assert (result["sequential"]["stopped_at"] is None) == (outcome == "inconclusive")


def long_lines(scores):
    return [
        json.dumps({"id": f"q{item}", "model": model, "score": int(score)}) + "\n"
        for item, row in enumerate(scores)
        for model, score in zip(("old", "new"), row, strict=True)
    ]


@pytest.mark.parametrize("layout", [lines, long_lines])
def test_it_ends_while_the_pipe_is_still_open(assay, layout):
    scores = draw(count=900)
    words = [assay.program, "compare", "-", "--sequential", "--format", "json"]
    with subprocess.Popen(
        words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        process.stdin.write("".join(layout(scores)).encode()[:-3])
        found = json.loads(process.stdout.read())["sequential"]
        assert (process.wait(), found["stopped_at"]) == (0, stop_of(scores[:, 1] - scores[:, 0]))


def test_a_baseline_s_file_beside_a_pipe(assay):
    scores = draw()
    old = lines(scores[:, :1], "id,correct")
    name = assay.write("old.csv", "".join([old[0], *sorted(old[1:])]))
    found = assay.json(
        "compare", name, "-", "--sequential", stdin="".join(lines(scores[:, 1:], "id,correct"))
    )
    assert found["sequential"]["stopped_at"] == stop_of(scores[:, 1] - scores[:, 0])


@pytest.mark.parametrize("cut", [2, 3, 5])
def test_a_stream_cut_in_mid_line(assay, cut):
    text = "".join(lines(draw((0.7, 0.7), 60)))
    assert "line 61: the input ends in the middle" in assay.refusal(
        "compare", "-", "--sequential", stdin=text[:-cut]
    )
    assert assay.json("compare", "-", "--sequential", stdin=text[:-1])["sequential"]["items"] == 60


@pytest.mark.parametrize("header", ["id,old,new", "task,id,old,new", "subject,id,old,new"])
def test_items_sorted_by_task_are_refused_or_shuffled(assay, header):
    scores = np.r_[draw((0.8, 0.6), 300), draw((0.4, 0.8), 900)]
    tasks = ["algebra"] * 300 + ["law"] * 900
    joint = "/" if header.startswith("id") else ",q"
    rows = [f"{tasks[i]}{joint}{i},{old},{new}\n" for i, (old, new) in enumerate(scores)]
    name = assay.write("s.csv", header + "\n" + "".join(rows))
    done = assay("compare", name, "--sequential")
    assert (done.returncode, done.stdout) == (1, "")
    assert "sorted" in done.stderr and "--shuffle" in done.stderr
    assert (
        assay.json("compare", name, "--sequential", "--shuffle")["sequential"]["decision"] == "new"
    )
    assay.write(name, header + "\n" + "".join(np.random.default_rng(0).permutation(rows)))
    assert assay.json("compare", name, "--sequential")["sequential"]["decision"] == "new"


def test_a_missing_score_fails_a_gate(assay):
    text = lines(draw())
    text[5] = "q4,1,\n"
    words = (
        "compare",
        assay.write("s.csv", "".join(text)),
        "--sequential",
        "--require-better",
        "new",
    )
    assert (assay(*words).returncode, assay(*words, "--drop-missing").returncode) == (3, 0)


def test_a_gate_is_inconclusive_while_its_interval_holds_the_tolerance(assay):
    name = assay.write("s.csv", "".join(lines([(1, int(i % 33 > 0)) for i in range(3000)])))
    flags = "--sequential", "--require-no-worse", "new", "--tolerance", 0.025, "--format", "json"
    assert json.loads(assay("compare", name, *flags).stdout)["gate"]["outcome"] == "inconclusive"


def in_two_parts(assay, first, rest, *flags):
    """Fails if it answers from the first part alone."""
    words = [assay.program, "compare", "-", "--sequential", *flags]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(words, text=True, **pipes) as process:
        process.stdin.write("".join(first))
        process.stdin.flush()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.5)
        return "".join(process.communicate("".join(rest)))


def test_a_gate_waits_for_models_that_come_one_after_another(assay):
    scores = draw((0.3, 0.6, 0.9), 300)
    rows = [f"{name},q{i},{scores[i, m]}\n" for m, name in enumerate("abc") for i in range(300)]
    first = ["model,id,score\n", *rows[:600]]
    assert "b is shown to be worse than c" in in_two_parts(
        assay, first, rows[600:], "--require-better", "b"
    )


def test_a_few_lines_do_not_show_the_limits(assay):
    text = lines([(0, 1)] * 12 + [(9, 2)] * 5)
    assert "--min 0 --max 10" in in_two_parts(assay, text[:13], text[13:])


def test_another_adjustment_is_refused(assay):
    name = assay.write("s.csv", "".join(lines(draw())))
    assert (
        "--adjust does not apply" in assay("compare", name, "--sequential", "--adjust", "bh").stderr
    )
