"""Loads the real studies and disease groups for the benchmarks, and prints their tables.

The data folder holds data/expression (one CSV a study, listed in studies.tsv) and data/groups.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from gedinet.data.groups import Groups
from gedinet.data.study import Study
from gedinet.formats.groups.read import read_groups
from gedinet.formats.studies.read import read_study

BENCHMARK_GROUPS = "disgenet_v7_benchmark.tsv.gz"
PAPER_GROUPS = "disgenet_v7_paper_filter.tsv.gz"


def parser(description: str) -> argparse.ArgumentParser:
    """A parser that already has the data folder's option."""
    made = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    default = Path(__file__).resolve().parents[2] / "shared"
    made.add_argument("--data", type=Path, default=default, help="the data folder")
    return made


def catalogue(data: Path) -> pd.DataFrame:
    """One row a study, indexed by name."""
    return pd.read_csv(data / "data/expression/studies.tsv", sep="\t", index_col="name")


def load_study(data: Path, name: str) -> Study:
    return read_study(data / "data/expression" / f"{name}.csv.gz")


def load_groups(data: Path, file: str = BENCHMARK_GROUPS) -> Groups:
    return read_groups(data / "data/groups" / file)


def print_table(header: list[str], rows: Iterable[Iterable[object]]) -> None:
    """Print a Markdown table, each row as it comes."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
