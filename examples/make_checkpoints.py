"""Prints checkpoints.csv: made-up passes of two checkpoints, the newer of which cannot code."""

import random

# Each task's items that both pass, that only the old one passes, only the new one, and neither.
TASKS = {
    "knowledge": (390, 27, 42, 141),
    "arithmetic": (150, 16, 44, 90),
    "reading": (204, 15, 13, 68),
    "coding": (6, 20, 1, 13),
}

print("task,item,old,new")
for task, counts in TASKS.items():
    outcomes = [
        outcome
        for outcome, count in zip(("1,1", "1,0", "0,1", "0,0"), counts, strict=True)
        for _ in range(count)
    ]
    random.Random(task).shuffle(outcomes)
    for item, outcome in enumerate(outcomes):
        print(f"{task},q{item},{outcome}")
