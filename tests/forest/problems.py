"""Random inputs for the kernel."""

from dataclasses import dataclass

import numpy as np

from gedinet.forest.votes import Columns, votes


@dataclass
class Problem:
    values: np.ndarray
    labels: np.ndarray
    train: np.ndarray
    test: np.ndarray
    sets: list

    def votes(self, **options):
        starts = np.cumsum([0, *map(len, self.sets)])
        members = np.array([feature for members in self.sets for feature in members], np.int32)
        options = {"trees": 15, "criterion": "gini", "seed": 1} | options
        columns = Columns(self.values)
        return votes(columns, self.labels, self.train, self.test, starts, members, **options)


def problem(train=40, test=9, features=30, sets=12, share=0.4, decimals=1, seed=0):
    """A third of the features carry some signal, two are constant, and two samples are equal."""
    rng, count = np.random.default_rng(seed), train + test
    labels = rng.random(count) < share
    values = rng.normal(size=(features, count))
    values[::3] += labels
    values[1:3], values[:, 0] = 0, values[:, -1]
    sizes = np.geomspace(1, features, sets).astype(int)
    chosen = [np.sort(rng.choice(features, size, replace=False)) for size in sizes]
    order = rng.permutation(count)
    values = values.round(decimals).astype(np.float32)
    return Problem(values, labels, order[:train], order[train:], [*chosen, [1, 2], [0, 1, 2]])
