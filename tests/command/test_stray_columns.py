"""Columns that only look like a key, a measure or the truth do not displace the real one."""

import pytest
from test_unknown_headers import long_rows, offered, read


@pytest.mark.parametrize("message", ["", "timeout"])
def test_a_column_for_error_messages_is_no_measure(assay, message):
    text = long_rows("model,dataset,error,accuracy", extra=(f"{message},",))
    assert "mean accuracy" in read(assay, "compare", text)


def test_ids_that_recur_outweigh_row_numbers(assay):
    rows = [(prompt, item) for item in range(10) for prompt in ("plain", "stepwise")]
    text = "row_index,id,prompt_style,gold_answer,grader_output,is_correct\n" + "".join(
        f"{row},q{item},{prompt},{'ABC'[item % 3]},{item % 2},{int(row % 2 or item < 3)}\n"
        for row, (prompt, item) in enumerate(rows)
    )
    assert read(assay, "compare", text).startswith("stepwise is ahead of plain by 70.0 points")


def test_episodes_are_items(assay):
    text = "agent,seed,episode,reward\n" + "".join(
        f"{agent},{seed},{episode},{gain + episode / 4}\n"
        for agent, gain in (("dqn", 1), ("ppo", 3))
        for seed in (1, 2)
        for episode in range(6)
    )
    assert "2 models on 6 items with 2 repeats" in read(assay, "compare", text)


def test_an_unknown_measure_in_the_first_column_names_no_tasks(assay):
    text = "lift,mcc,auc\n0.87,0.7,0.94\n0.83,0.76,0.95\n0.92,0.64,0.88\n"
    assert "tasks named by" not in read(assay, "score", text)


def test_a_long_tailed_target_is_offered_for_shrunken_predictions(assay):
    text = "site,turbidity,depth,pred,interval_width\n" + "".join(
        f"s{row},{1.13**row:.2f},{row * 7 % 5 + 100.5},{1 + row / 4.1:.2f},{1 + row / 4.3:.2f}\n"
        for row in range(30)
    )
    (answer,) = offered(assay, "score", text)
    assert "actual 'turbidity'" in answer


def test_models_that_repeat_the_answers_are_offered(assay):
    text = "question,answer,weak,strong\n" + "".join(
        f"q{item}?,w{item},{'w' if item < 3 else 'x'}{item},{'w' if item < 9 else 'y'}{item}\n"
        for item in range(10)
    )
    (answer,) = offered(assay, "compare", text)
    assert answer.startswith("strong is ahead of weak by 60.0 points")
