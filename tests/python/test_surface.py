"""Whatever a program could rely on is still there, and is documented."""

import re

import surface


def test_nothing_recorded_is_gone():
    recorded = surface.read_record()
    assert {subject.split()[0] for subject, _ in recorded} >= {"c", "flags", "json", "python"}
    gone = sorted(recorded - surface.survey())
    assert not gone, "programs rely on these; see the promises in CONTRIBUTING.md"


def test_each_recorded_key_and_code_is_documented(project):
    docs = "\n".join(path.read_text() for path in project.glob("docs/**/*.md"))
    words = set(re.findall(r"[\w-]+", " ".join(re.findall(r"`([^`\n]+)`", docs))))
    names = {
        item for subject, item in surface.read_record() if subject.startswith(("json", "note"))
    }
    assert sorted(names - words - {"NAME"}) == []
