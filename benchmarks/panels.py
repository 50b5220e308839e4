"""The raters on whom the accuracy benchmarks report."""

import numpy as np

from tests.harness.london import London, shared_data_folder
from tests.scoring.panels import noisy_panel


class Undecided:
    """Ranks by one person's ratings, and breaks ties afresh in every batch.

    Random batches show a rater some items twice, and gain from that: settled ties would flatter ours.
    """

    def __init__(self, ratings, rng):
        self._ratings, self._rng = ratings, rng
        self.opinions = ratings + rng.random(len(ratings)) / 2

    def rank(self, items):
        return items[np.lexsort((self._rng.random(len(items)), -self._ratings[items]))]


class Replayed:
    """The London raters in every second row. The Thurstone model's constants were chosen on the others."""

    name = "London"

    def __init__(self):
        london = London(shared_data_folder())
        self.truth = np.array(list(london.truth.values()))
        self._ratings = london.ratings[1::2]

    def draw(self, raters, rng):
        """The truth, and that many judges."""
        return self.truth, [Undecided(row, rng) for row in rng.choice(self._ratings, raters, replace=False)]

    def crowd(self, truth, rng):
        """Judges enough to stand for everybody."""
        return self.draw(len(self._ratings), rng)[1]


class Simulated:
    def __init__(self, noise, items=102):
        self.name = f"Simulated, noise {noise:g}"
        self._noise, self._items = noise, items

    def draw(self, raters, rng):
        truth = rng.normal(size=self._items)
        return truth, noisy_panel(truth, raters, self._noise, rng)

    def crowd(self, truth, rng):
        return noisy_panel(truth, 600, self._noise, rng)


def print_table(header, rows):
    print(f"\n| {' | '.join(header)} |\n{'| --- ' * len(header)}|")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
