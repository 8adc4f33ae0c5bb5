"""Every speed figure in one run: the kernel beside its peers, then whole runs of the command.

forest_speed.py says how to install the compiled peers. The plot needs matplotlib.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import forest_speed
import pandas as pd
from studies import BENCHMARK_GROUPS, PAPER_GROUPS, parser, print_table

CORES = 2
TYPICAL, LARGEST, WIDE = "all_bcrabl_chiaretti", "lupus_gse65391", "bladder_dyrskjot"


def timed(study: Path, groups: Path, *options: object, jobs: int = CORES) -> dict[str, float]:
    """One run in a process of its own; ``wall`` includes starting Python and reading."""
    with tempfile.TemporaryDirectory() as out:
        words = [study, "--groups", groups, "--out", out, "--jobs", jobs, *options]
        command = [sys.executable, Path(__file__).with_name("timed_run.py"), *map(str, words)]
        began = time.time()
        figures = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return figures | {"wall": figures["ended"] - began}


def published_protocol(studies: Path, groups: Path) -> None:
    run = timed(studies / f"{TYPICAL}.csv.gz", groups / PAPER_GROUPS, "--preset", "paper", "--peer")
    peer = run["peer"] * run["forests"] / CORES
    row = [f"{run['forests']:,}", f"{run['wall']:.0f} s", f"{run['megabytes']:.0f} MB"]
    print_table(
        ["Distinct forests, paper preset", "Time", "Memory", "scikit-learn", "Ratio"],
        [[*row, f"{peer / 3600:.1f} h", f"{peer / run['wall']:,.0f}×"]],
    )


def default_runs(studies: Path, groups: Path) -> None:
    runs = pd.DataFrame(
        {n: timed(studies / f"{n}.csv.gz", groups / PAPER_GROUPS) for n in forest_speed.STUDIES}
    ).T
    runs.loc["All eight"] = runs.sum().mask(runs.columns == "megabytes", runs.max())
    print_table(
        ["Default run", "Time", "Memory", "CPU time outside the kernel"],
        (
            [name, f"{r.wall:.0f} s", f"{r.megabytes:.0f} MB", f"{1 - r.kernel / r.cpu:.0%}"]
            for name, r in runs.iterrows()
        ),
    )


def threads(studies: Path, groups: Path) -> None:
    """The quicker of two runs each, taken in turns."""
    study = studies / f"{TYPICAL}.csv.gz"
    runs = [timed(study, groups / PAPER_GROUPS, jobs=jobs) for jobs in (1, 2, 1, 2)]
    one, two = pd.DataFrame(runs[::2]).min(), pd.DataFrame(runs[1::2]).min()
    print_table(
        ["Two threads against one", "Ratio"],
        [
            [label, f"{one[key] / two[key]:.2f}×"]
            for label, key in (("The analysis", "analysis"), ("The whole command", "wall"))
        ],
    )


def scaling(studies: Path, groups: Path) -> None:
    study, many = studies / f"{WIDE}.csv.gz", groups / BENCHMARK_GROUPS
    with tempfile.TemporaryDirectory() as folder:
        narrow, few = Path(folder, "study.csv"), Path(folder, "groups.csv")
        pd.read_csv(study, index_col=0).iloc[:, ::10].to_csv(narrow)  # column 0 is the class
        pairs = pd.read_csv(many, sep="\t", keep_default_na=False)
        pairs[pairs["group"].isin(pairs["group"].unique()[::10])].to_csv(few, index=False)
        full = timed(study, many)
        tenths = {
            "groups": timed(study, few),
            "genes": timed(narrow, many),
            "iterations": timed(study, many, "--iterations", 10),
        }
    print_table(
        ["Ten times the", "Time of the analysis", "Memory"],
        (
            [
                name,
                f"{full['analysis'] / tenth['analysis']:.1f}×",
                f"{tenth['megabytes']:.0f} to {full['megabytes']:.0f} MB",
            ]
            for name, tenth in tenths.items()
        ),
    )
    run = timed(studies / f"{LARGEST}.csv.gz", groups / "disgenet_v7_all.tsv.gz")
    print_table(
        ["All 30,169 DisGeNET groups", "Time", "Memory"],
        [[LARGEST, f"{run['wall']:.0f} s", f"{run['megabytes']:,.0f} MB"]],
    )


def plot(kernel: pd.DataFrame, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes, kernel = figure.subplots(), kernel.drop(forest_speed.SIMULATED)
    tools = {"scikit-learn": "s", "YDF": "v", "ranger": "^", "randomForest": "D", "gini": "o"}
    colours = ["#E69F00", "#CC79A7", "#009E73", "#56B4E9", "#0072B2"]
    for (tool, marker), colour in zip(tools.items(), colours, strict=True):
        if tool in kernel:
            label = "GediNET" if tool == "gini" else tool
            micros = 1e6 * kernel[tool] / kernel["groups"]
            axes.loglog(kernel["samples"], micros, marker, color=colour, label=label)
    ticks = [20, 50, 100, 200, 500]
    axes.set_xticks(ticks, map(str, ticks))
    axes.minorticks_off()
    axes.set(xlabel="Samples in the study", ylabel="Microseconds for a forest of 100 trees")
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--rscript", default="Rscript", help="an Rscript with the R peers")
    options.add_argument("--ydf-python", default=sys.executable, help="a Python with YDF")
    options.add_argument("--plot", type=Path, help="where to save the plot")
    given = options.parse_args()
    kernel_figures = forest_speed.main(given.data, given.rscript, given.ydf_python)
    if given.plot:
        plot(kernel_figures, given.plot)
    print()
    for measure in (published_protocol, default_runs, threads, scaling):
        measure(given.data / "data/expression", given.data / "data/groups")
