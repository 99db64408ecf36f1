"""Each folder includes only the layers that docs/architecture.md puts before it."""

import re
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]


def documented_depths():
    rows = re.findall(r"^\| (`src/.*?) \|", (PROJECT / "docs/architecture.md").read_text(), re.M)
    return {name: depth for depth, row in enumerate(rows) for name in re.findall(r"src/(\w+)", row)}


def included_folders(path):
    return set(re.findall(r'^#include "(\w+)/', path.read_text(), re.M)) - {"assay"}


def test_includes_point_one_way():
    depths = documented_depths()
    assert set(depths) == {folder.name for folder in (PROJECT / "src").iterdir()}
    faults = [
        f"{path.relative_to(PROJECT)} includes {other}"
        for folder, depth in depths.items()
        for path in (PROJECT / "src" / folder).rglob("*.[ch]")
        for other in included_folders(path) - {folder}
        if depths.get(other, -1) >= depth
    ]
    assert faults == []


def test_the_command_uses_only_the_public_headers():
    assert [path.name for path in PROJECT.glob("cli/*.[ch]") if included_folders(path)] == []
