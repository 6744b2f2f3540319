"""Times `woundgauge verify` twice, and says whether the two runs gave the same figures.

Usage: python verification/benchmarks/verify_time.py DATA [options of verify]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from woundgauge_verification.results import Report


def timed_run(data: str, options: list[str]) -> tuple[float, Report]:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "woundgauge", "verify", "--data", data, "--out", out]
        start = time.perf_counter()
        subprocess.run([*command, *options], stdout=subprocess.DEVNULL, check=False)
        return time.perf_counter() - start, Report.read(Path(out))


def main(data: str, *options: str) -> None:
    (first_s, first), (second_s, second) = (timed_run(data, list(options)) for _ in range(2))
    print(f"{first_s:.0f} s and {second_s:.0f} s on {first.run.hardware}")
    pairs = zip(first.requirements, second.requirements, strict=True)
    differing = [one.requirement.id for one, other in pairs if one != other]
    print(f"These differ: {', '.join(differing)}" if differing else "The results are identical.")


if __name__ == "__main__":
    main(*sys.argv[1:])
