"""A question about a table is spelt as the calls that answer it."""

import re

import assay
import pytest

COLUMNS = {"label": [0, 1, 1, 0], "target": [0, 1, 0, 0], "pred": [0, 1, 0, 0]}


def test_a_question_about_a_file_gives_calls_that_run(tmp_path):
    path = tmp_path / "p.csv"
    path.write_text("label,target,pred\n0,0,0\n1,1,1\n1,0,0\n0,0,0\n")
    with pytest.raises(assay.Error) as refusal:
        assay.score(path, metric="accuracy")
    calls = re.findall(r"run `(assay\.[^`]*)`", str(refusal.value))
    values = [eval(call).results[0].metrics.accuracy.value for call in calls]
    assert values == [0.75, 1]


def test_a_question_about_a_table_in_memory_gives_the_keywords():
    with pytest.raises(assay.Error, match='add actual="label", or add actual="target"'):
        assay.score(COLUMNS)


@pytest.mark.parametrize("where", ["target=0", ["target=0"], {"target": 0}])
def test_where_takes_text_a_list_or_a_mapping(where):
    assert assay.score(COLUMNS, actual="label", where=where).results[0].n == 3
