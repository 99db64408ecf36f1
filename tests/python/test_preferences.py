"""Votes and judges, from data in memory."""

import assay
import pandas as pd
import pytest


@pytest.mark.parametrize("form", [list, pd.DataFrame])
def test_battles_may_have_nested_conversations(form):
    extras = {"conversation_a": [{"role": "user", "content": "hi"}], "moderation": {"ok": True}}
    winners = ["model_a"] * 9 + ["tie (bothbad)"] * 2
    battles = [{"model_a": "x", "model_b": "y", "winner": each, **extras} for each in winners]
    [pair] = assay.compare(form(battles)).to_dict()["pairs"]
    assert pair["difference"]["value"] == pytest.approx(400)


def test_a_judge_s_ratings_by_keyword_and_labels_in_words_that_start_late():
    labels = [None] * 160 + ["pass", "fail", "pass", "pass"] * 10
    found = assay.score({"mine": labels}, value="mine", judge=[1, 0] * 100).to_dict()
    assert found["results"][0]["metrics"]["mean"]["value"] == pytest.approx(0.75)
