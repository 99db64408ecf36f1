"""Print quiz.csv: made-up results of 30 models on 300 questions, two of them miskeyed."""

import csv
import math
import random
import sys

MODELS = [f"model_{number:02}" for number in range(1, 31)]
QUESTIONS = 300
MISKEYED = {42, 177}


def main() -> None:
    """Draw each answer from a logistic model of ability less difficulty."""
    draw = random.Random(1).random
    abilities = [-3 + 6.5 * place / (len(MODELS) - 1) for place in range(len(MODELS))]
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["question", *MODELS])
    for question in range(1, QUESTIONS + 1):
        difficulty = 5 * (draw() + draw()) - 6
        odds = [-2 * each if question in MISKEYED else each - difficulty for each in abilities]
        writer.writerow([f"q{question}", *(int(draw() < 1 / (1 + math.exp(-x))) for x in odds)])


if __name__ == "__main__":
    main()
