"""Prints risks.csv, which is made up: 4,000 patients, and two models' risks of readmission."""

import math
import random

SITES = ["north", "south", "east", "west"]


def risk(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))


def patient(draw: random.Random) -> str:
    """The old model is too sure of itself. The new one does not know the west's added risk."""
    site = SITES[int(4 * draw.random())]
    age = 40 + int(50 * draw.random())
    frailty, old_noise, new_noise = (sum(draw.random() for _ in range(12)) - 6 for _ in range(3))
    signal = 0.03 * (age - 65) + 1.1 * frailty
    readmitted = draw.random() < risk(-2.6 + signal + 0.9 * (site == "west"))
    old = risk(-2.6 + 1.15 * (signal + old_noise))
    new = risk(-2.5 + 0.9 * (signal + 0.35 * new_noise))
    return f"{site},{age},{int(readmitted)},{old:.4f},{new:.4f}"


if __name__ == "__main__":
    draw = random.Random(1)
    print("site,age,actual,old,new")
    for _ in range(4000):
        print(patient(draw))
