"""Writes votes.csv, judged.csv and stream.csv, which are made up, to the folder given."""

import math
import random
import sys
from pathlib import Path

STRENGTHS = {"ash": 0.9, "birch": 0.75, "cedar": 0.2, "elm": -0.1, "fir": -0.8}


def votes(draw: random.Random) -> list[str]:
    """Fifteen votes on each of 40 prompts, some of which suit a model better than others."""
    names, rows = list(STRENGTHS), ["prompt,model_a,model_b,winner"]
    for prompt in range(40):
        here = {name: mean + 1.5 * draw.random() for name, mean in STRENGTHS.items()}
        for _ in range(15):
            a, b = sorted(names, key=lambda _: draw.random())[:2]
            luck = draw.random() - 1 / (1 + math.exp(here[b] - here[a]))
            winner = "tie" if abs(luck) < 0.08 else "model_a" if luck < 0 else "model_b"
            rows.append(f"p{prompt},{a},{b},{winner}")
    return rows


def judged(draw: random.Random) -> list[str]:
    """The new model is a little worse, but the judge passes more of its failures."""
    rows = ["model,id,judge,human"]
    labelled = [draw.random() < 0.2 for _ in range(800)]
    for model, rate, leniency in ("old", 0.66, 0.1), ("new", 0.62, 0.4):
        for item, has_label in enumerate(labelled):
            passes = draw.random() < rate
            verdict = draw.random() < (0.98 if passes else leniency)
            rows.append(f"{model},q{item},{int(verdict)},{int(passes) if has_label else ''}")
    return rows


def stream(draw: random.Random) -> list[str]:
    """The new model passes about 8 points more."""
    rows = ["id,old,new"]
    for item in range(1500):
        ease = 0.7 * draw.random()
        old, new = (int(ease + 0.3 * draw.random() > hurdle) for hurdle in (0.38, 0.32))
        rows.append(f"q{item},{old},{new}")
    return rows


if __name__ == "__main__":
    for make in votes, judged, stream:
        rows = make(random.Random(1))
        Path(sys.argv[1], f"{make.__name__}.csv").write_text("\n".join(rows) + "\n")
