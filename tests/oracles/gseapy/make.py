"""Write simulated gene sets and what GSEApy makes of them. Needs ``pip install gseapy``."""

import json
from pathlib import Path

import gseapy
import numpy as np

rng = np.random.default_rng(0)
genes = [f"G{i:05d}" for i in range(330)]
background, chosen = genes[:300], genes[:60]
chances = np.where(np.arange(330) < 60, 4.0, 1.0)
sets = {}
for k in range(12):
    weights = chances ** (k / 6 - 0.5)
    drawn = rng.choice(genes, rng.integers(15, 60), replace=False, p=weights / weights.sum())
    sets[f"Pathway {k}"] = ";".join(sorted(drawn))
library = {name: text.split(";") for name, text in sets.items()}
found = gseapy.enrich(chosen, library, background=background, outdir=None).results
record = {
    "gseapy": gseapy.__version__,
    "background": len(background),
    "chosen": len(chosen),
    "sets": sets,
    "results": found[["Term", "Overlap", "P-value", "Adjusted P-value", "Odds Ratio"]]
    .assign(Genes=[";".join(sorted(text.split(";"))) for text in found["Genes"]])
    .to_dict("records"),
}
Path(__file__).with_name("enrich.json").write_text(json.dumps(record, indent=1) + "\n")
