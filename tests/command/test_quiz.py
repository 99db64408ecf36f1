"""assay quiz, through a pipe, a terminal and a sheet."""

import csv
import os
import pty
import signal
import subprocess

import pytest
from scipy.stats import binomtest

QUIZ = ("quiz", "d.csv", "-l", "c45")


@pytest.fixture(autouse=True)
def _data_set(assay):
    assay.write("d.csv", "x,c\n" + "".join(f"{i % 10},{'ab'[i % 10 > 4]}\n" for i in range(90)))


def rows(assay, name="quiz-answers.csv"):
    return list(csv.DictReader((assay.folder / name).read_text().splitlines()))


def right_answers(assay):
    assay.text(*QUIZ, "--save-sheet", "sheet.csv")
    return ["ab"[int(row["x"]) > 4] + "\n" for row in rows(assay, "sheet.csv")]


def test_two_learners_are_compared_on_the_same_cases(assay):
    right = right_answers(assay)
    result = assay.json(*QUIZ, stdin="oops\n\n?\n" + "".join(right))["results"][0]
    assert result["agreement"]["low"] == pytest.approx(
        binomtest(20, 20).proportion_ci(method="wilson").low
    )
    assert result["chance"] == max(right.count("a\n"), right.count("b\n")) / 20
    assert result["beats_chance"]
    assay.text("quiz", "d.csv", "-l", "1r", stdin="1\n" * 20)
    pair = assay.json("compare", "quiz-answers.csv")["pairs"][0]
    assert pair["difference"]["value"] == pytest.approx(right.count("b\n") / 20)


def test_a_quiz_resumes_and_overwrites_nothing(assay):
    assert assay.notes(assay.json(*QUIZ, stdin="a\nquit\nb\n"))[-1] == "incomplete"
    first = rows(assay)
    assert assay.json(*QUIZ, stdin="b\nb\n")["results"][0]["n"] == 3
    assert rows(assay)[:1] == first
    assert len({row["item"] for row in rows(assay)}) == 3
    assert "another seed" in assay.refusal(*QUIZ, "--seed", 2)
    assert "something other" in assay.refusal(*QUIZ, "--answers", "d.csv")


def test_a_terminal_and_ctrl_c(assay):
    leader, follower = pty.openpty()
    with subprocess.Popen(
        [assay.program, *QUIZ],
        cwd=assay.folder,
        stdin=follower,
        stderr=follower,
    ) as process:
        os.close(follower)
        for prompt, reply in [(b"ready", b"\n"), (b"predicts? ", b"a\n"), (b"predicts? ", b"")]:
            seen = b""
            while prompt not in seen:
                seen += os.read(leader, 4096)
            os.write(leader, reply)
        assert len(rows(assay)) == 1
        process.send_signal(signal.SIGINT)
    os.close(leader)
    assert process.returncode == -signal.SIGINT
    assert [row["person_said"] for row in rows(assay)] == ["a"]


def test_a_sheet_is_marked(assay):
    right = right_answers(assay)
    assert "exists" in assay.refusal(*QUIZ, "--save-sheet", "sheet.csv", status=2)
    blank = (assay.folder / "sheet.csv").read_text()
    assay.write("sheet.csv", blank.replace(",,", ",a,", 5).replace(",,", ",oops,", 1))
    assert "line 7" in assay.refusal(*QUIZ, "--mark", "sheet.csv")
    assert rows(assay) == []
    assay.write("sheet.csv", blank.replace(",,", ",a,", 5))
    for _ in range(2):
        result = assay.json(*QUIZ, "--mark", "sheet.csv")["results"][0]
        assert (result["n"], result["agreed"]) == (5, right[:5].count("a\n"))
    assert len(rows(assay)) == 5


def test_numbers_agree_within_the_tolerance(assay):
    assay.write("r.csv", "x,y\n" + "".join(f"{i},{1 + i % 2 / 1000}\n" for i in range(30)))
    words = ("quiz", "r.csv", "-l", "baseline", "--problem", "regression", "--tolerance", 0.5)
    result = assay.json(*words, stdin="1.4\nx\n1.6\n")["results"][0]
    assert (result["n"], result["agreed"], result["chance"]) == (2, 1, 1)
