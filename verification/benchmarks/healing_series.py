"""How large a change the verdict needs, and how far tissue shares move between retakes.

python verification/benchmarks/healing_series.py DATA [WOUNDS]; synthetic series from `tune`.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from woundgauge import Client
from woundgauge_verification.datasets import find_datasets
from woundgauge_verification.protocols import series
from woundgauge_verification.protocols.bench import Bench
from woundgauge_verification.protocols.visits import day

FACTORS = (0.5, 0.7, 0.85, 1, 1.2, 1.4, 2)


def main(data: Path, count: int) -> None:
    client = Client()
    wounds = series.real_wounds(Bench(client, find_datasets([data]), "tune"), count)
    print(f"Synthetic series from {len(wounds)} wounds, bundle {client.describe().bundle_digest}")
    outcomes = [series.verdicts(client, wound, FACTORS, seed) for seed, wound in enumerate(wounds)]
    for factor in FACTORS:
        print(f"Area x {factor}: {dict(Counter(found[factor] for found in outcomes))}")
    rng, changes = np.random.default_rng(0), defaultdict(list)
    for wound in wounds:
        first, again = (series.visit(client, wound, 1, rng) for _ in range(2))
        if first and again:
            visits = [first | {"time": day(0)}, again | {"time": day(1)}]
            for tissue in client.assess_healing(visits=visits).trend.tissues:
                changes[tissue.name].append(abs(tissue.change_points))
    for name, points in changes.items():
        print(f"{name}: 95% of {len(points)} retakes within {np.percentile(points, 95):.0f} points")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 60)
