"""Whatever a program could rely on is still there, and is documented."""

import re

import surface


def removed_names(changelog):
    """What stands in backticks under each release's heading "Removed"."""
    sections = re.findall(r"^### Removed\n(.*?)(?=^#|\Z)", changelog, re.M | re.S)
    return {name.lstrip("-") for name in re.findall(r"`([^`\n]+)`", "".join(sections))}


def unannounced(gone, changelog):
    """An item may be named itself, or by the command, function or key that it belongs to."""
    names = removed_names(changelog)
    return sorted(
        (subject, item)
        for subject, item in gone
        if not names & {item, item.split()[-1], re.split(r"[ .]", subject)[-1].rstrip("[]")}
    )


def test_only_a_removal_that_the_changelog_names_is_accepted():
    gone = {("flags of run", "plan"), ("flags of run", "seed"), ("json run.old[]", "key")}
    changelog = "### Changed\n- `--seed`\n### Removed\n- `--plan` and `old`\n## 0.1\n`seed`\n"
    assert unannounced(gone, changelog) == [("flags of run", "seed")]


def test_nothing_recorded_is_gone(project):
    recorded = surface.read_record()
    assert {subject.split()[0] for subject, _ in recorded} >= {"c", "flags", "json", "python"}
    gone = unannounced(recorded - surface.survey(), (project / "CHANGELOG.md").read_text())
    assert not gone, "programs rely on these; see the promises in CONTRIBUTING.md"


def test_each_recorded_key_and_code_is_documented(project):
    docs = "\n".join(path.read_text() for path in project.glob("docs/**/*.md"))
    words = set(re.findall(r"[\w-]+", " ".join(re.findall(r"`([^`\n]+)`", docs))))
    names = {pair for pair in surface.read_record() if pair[0].startswith(("json", "note"))}
    undocumented = {(subject, item) for subject, item in names if item not in {*words, "NAME"}}
    assert unannounced(undocumented, (project / "CHANGELOG.md").read_text()) == []
