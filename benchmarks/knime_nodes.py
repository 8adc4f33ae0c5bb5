"""Loading, Cancel and the typed ports, through KNIME's own Python backend.

    python -m benchmarks.knime_nodes

The study is simulated: 200 samples × 20,000 genes, with 5,600 groups. Each Cancel is timed in a
new process with an empty cache of compiled code, so imports and compiling are among what it stops.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from tests.nodes import backend
from tests.nodes.chain import genes_in_rows, stored

SAMPLES, GENES, GROUPS, MEMBERS = 200, 20_000, 5_600, 600_000
CANCEL_AFTER = (0.2, 1.0, 3.0)
LOAD = """
import time
from tests.nodes import backend
backend.host()
start = time.perf_counter()
backend.extension()
print(time.perf_counter() - start)
"""


def main() -> None:
    if len(sys.argv) > 1:
        cancel(Path(sys.argv[1]), sys.argv[2], float(sys.argv[3]))
    rows = {"Loading the extension, beyond KNIME's modules": min(run("-c", LOAD) for _ in range(3))}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows |= ports(folder)
        for node in CALLS:
            waits = [run("-m", __spec__.name, name, node, str(after)) for after in CANCEL_AFTER]
            title = backend.extension().nodes[node]["name"]
            rows[f"Cancel, longest wait: {title}"] = np.nanmax(waits)
    print("| What | Seconds |\n|---|---:|")
    for what, seconds in rows.items():
        print(f"| {what} | {seconds:.2f} |")


def run(*arguments: str) -> float:
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        command = [sys.executable, "-W", "ignore", *arguments]
        return float(subprocess.check_output(command, cwd=backend.ROOT, env=environment))


def ports(folder: Path) -> dict[str, float]:
    """Time the ports, and leave in ``folder`` the inputs of every node."""
    knime, rng = backend.extension(), np.random.default_rng(0)
    from gedinet_nodes import stages

    values, samples = genes_in_rows(positives=SAMPLES // 2, negatives=SAMPLES // 2, genes=GENES)
    groups = pd.DataFrame(
        {
            "group": [f"Disease {k}" for k in rng.integers(GROUPS, size=MEMBERS)],
            "gene": rng.choice(values["gene"], MEMBERS),
        }
    )
    values.to_csv(folder / "study.csv", index=False)
    groups.to_csv(folder / "groups.csv", index=False)
    made = {"values": values, "samples": samples, "groups": groups}
    made["grouped"] = knime.run("disease_grouper", [values, groups, samples]).outputs[0]
    # The ports' size does not depend on how the scores were made.
    quick = {"score": "t_statistic", "trees": 10}
    made["scored"], made["scores"] = knime.run("group_scorer", [made["grouped"]], quick).outputs
    scored = [made["scored"]]
    learned = knime.run("model_learner", scored, {"baselines": False, "max_groups": 2}).outputs
    made["model"], made["modeling"] = learned[2], learned[4]
    made["ranked"], _, made["ranking"] = knime.run("rank_aggregator", scored).outputs
    made["patterns"] = knime.run("pattern_clusterer", scored).outputs[3]
    for name, output in made.items():
        if isinstance(output, pd.DataFrame):
            output.to_parquet(folder / f"{name}.parquet")
        else:
            (folder / f"{name}.bin").write_bytes(Path(output.getFilePath()).read_bytes())
            (folder / f"{name}.json").write_text(output.getSpec().toJsonString())

    start = time.perf_counter()
    study = stages.scored_on(stored(made["scored"]))
    opened = time.perf_counter()
    data = stages.scored_port(study, "default", stored(made["grouped"])).data
    (folder / "again.bin").write_bytes(data)
    size = f"{len(data) / 1e6:.0f} MB"
    return {
        f"Opening the scored study's port ({size})": opened - start,
        "Saving it": time.perf_counter() - opened,
    }


CALLS = {
    "expression_reader": ([], {"source": "study.csv"}),
    "groups_reader": ([], {"source": "groups.csv"}),
    "disease_grouper": (["values", "groups", "samples"], {}),
    "group_scorer": (["grouped"], {}),
    "model_learner": (["scored"], {}),
    "rank_aggregator": (["scored"], {}),
    "pattern_clusterer": (["scored"], {}),
    "table_aggregator": (["scores"], {}),
    "predictor": (["model", "values", "samples"], {}),
    "gene_set_enrichment": (["grouped", "ranked", "groups"], {}),
    "report_writer": (["scored", "modeling", "ranking", "patterns"], {}),
}


def cancel(folder: Path, node: str, after: float) -> None:
    """Print how long the node goes on after Cancel; NaN if it had finished by then."""
    knime, host = backend.extension(), backend.host()
    names, files = CALLS[node]
    inputs = [
        host.saved_port_object(folder / f"{name}.bin", json.loads(spec.read_text()))
        if (spec := folder / f"{name}.json").exists()
        else pd.read_parquet(folder / f"{name}.parquet")
        for name in names
    ]
    clicked: list[float] = []

    def is_canceled(_host: object) -> bool:
        if not clicked:
            clicked.append(time.perf_counter() + after)
        return time.perf_counter() > clicked[0]

    host._Host.is_canceled = is_canceled
    try:
        knime.run(node, inputs, {key: str(folder / name) for key, name in files.items()})
        wait = float("nan")
    except host.NodeError as error:
        if str(error) != "Canceled":
            raise
        wait = time.perf_counter() - clicked[0]
    print(wait, flush=True)
    os._exit(0)  # KNIME, too, ends the process and does not wait for the abandoned work.


if __name__ == "__main__":
    main()
