"""How many batches a study takes, and how much of their lead late additions keep."""

import benchmarks.scratch  # noqa: F401

# isort: split
import numpy as np

from tests.annotation.fieldwork import answers, late_advantage_kept, raters_per_instance, work_together
from tests.factories import make_rater, make_study

SPEEDS = {
    "equal": [1] * 20,
    "from 1 to 20": range(1, 21),
    "each 1.5 times the last": [1.5**number for number in range(20)],
    "14 fast, 6 a hundred times slower": [100] * 14 + [1] * 6,
}


def batches_taken(speeds, ahead):
    study = make_study(620)
    work_together([make_rater(study) for _ in speeds], speeds, ahead=ahead)
    assert min(raters_per_instance(study)) >= 15
    return len(answers(study))


if __name__ == "__main__":
    print("| Raters' speeds | Batches, holding one | Holding two, as the page does |\n| --- | --- | --- |")
    for name, speeds in SPEEDS.items():
        print(f"| {name} | {batches_taken(speeds, False)} | {batches_taken(speeds, True)} |")
    print(
        "\n| Raters' noise, in standard deviations | Lead kept, mean of five | Least |\n| --- | --- | --- |"
    )
    for noise in (0.1, 1, 1.5):
        kept = [late_advantage_kept(make_study(100), seed, noise) for seed in range(5)]
        print(f"| {noise} | {np.mean(kept):.2f} | {min(kept):.2f} |")
