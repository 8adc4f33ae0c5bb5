"""Other random forests' time to fit 100 fully grown trees and predict, on one thread.

Run as a script, it is YDF's side of that, and needs only NumPy and YDF.
"""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

COMPILED_PEERS = ("ranger", "randomForest", "YDF")


def peer_seconds(tables: list[np.ndarray], rscript: str, ydf_python: str) -> dict[str, list[float]]:
    """Each installed peer's CPU time on each table, whose columns are train, label and genes."""
    found = defaultdict(list, {"scikit-learn": _time_each(_scikit_learn, tables)})
    with tempfile.TemporaryDirectory() as folder:
        paths = [f"{folder}/{number}.csv" for number in range(len(tables))]
        for path, table in zip(paths, tables, strict=True):
            header = ",".join(f"c{column}" for column in range(table.shape[1]))
            np.savetxt(path, table, "%.9g", ",", header=header, comments="")
        for program, script in (
            (rscript, Path(__file__).with_suffix(".R")),
            (ydf_python, __file__),
        ):
            if shutil.which(program):
                for line in subprocess.check_output(
                    [program, script, *paths], text=True
                ).splitlines():
                    name, seconds = line.split()
                    found[name].append(float(seconds))
    return dict(found)


def _time_each(
    peer: Callable[[np.ndarray], Callable[[], object]], tables: list[np.ndarray]
) -> list[float]:
    peer(tables[0][:100])()
    times = []
    for job in map(peer, tables):
        began = time.process_time()
        job()
        times.append(time.process_time() - began)
    return times


def _scikit_learn(table: np.ndarray) -> Callable[[], object]:
    from sklearn.ensemble import RandomForestClassifier

    train, test = table[table[:, 0] == 1], table[table[:, 0] == 0]
    forest = RandomForestClassifier(100, random_state=0)
    return lambda: forest.fit(train[:, 2:], train[:, 1]).predict(test[:, 2:])


def _ydf(table: np.ndarray) -> Callable[[], object]:
    import ydf

    ydf.verbose(0)
    train, test = (
        {f"g{i}": gene.copy() for i, gene in enumerate(rows.T[2:])} | {"y": rows[:, 1].astype(int)}
        for rows in (table[table[:, 0] == 1], table[table[:, 0] == 0])
    )
    learner = ydf.RandomForestLearner(
        label="y",
        num_trees=100,
        max_depth=-1,
        min_examples=1,
        num_candidate_attributes=int((table.shape[1] - 2) ** 0.5),
        compute_oob_performances=False,
        num_threads=1,
    )
    return lambda: learner.train(train).predict(test, num_threads=1)


if __name__ == "__main__" and importlib.util.find_spec("ydf"):
    read = partial(np.loadtxt, dtype=np.float32, delimiter=",", skiprows=1)
    for seconds in _time_each(_ydf, list(map(read, sys.argv[1:]))):
        print("YDF", seconds)
