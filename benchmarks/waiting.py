"""How long `wumpus compare` keeps its user waiting, through the command line, from a cold start.

usage: python benchmarks/waiting.py PART [NUMBER ...]

  default  the default against 10,000 plain games: processor time, and the width of the intervals
  adjust   the same for --adjust, where that is not the default
  cores    two processes against one, by the clock; this needs an idle machine

The numbers choose rows, from 0.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PAIR, USERS = "logical probabilistic", "benchmarks/east_walker.py"
PLAIN = "--episodes 10000 --no-adjust"
DEFAULT = [
    f"compare {PAIR}",
    "compare safest",
    f"compare {USERS}",
    "compare probabilistic --size 10",
    f"compare {PAIR} --size 5x7 --pit-prior 0.3",
    "compare logical --noise 0.05",
    "compare logical --rules uci",
    "compare logical --wander 0.2",
    f"compare {USERS} --size 8",
    "sweep logical --vary size=3x3,4x4,5x5",
]
ADJUST = [
    f"compare {PAIR} --size 6",
    "compare probabilistic --size 10",
    "compare logical --rules uci",
]
CORES = [
    f"compare {USERS} --episodes 200000 --no-adjust",
    "compare probabilistic --size 10 --episodes 15000",
    f"compare {PAIR} --exact --size 6x3",
    f"sweep {PAIR} --vary pit-prior",
    f"compare {PAIR} --noise 0.1 --episodes 20000",
]


class Run(NamedTuple):
    """A command's result, and its seconds by the clock and of processor time."""

    result: dict
    seconds: float
    processor: float

    def widths(self, key: str) -> list[float]:
        """Those of the intervals on which the verdict rests, for "agents" or "differences"."""
        figures = [
            each for point in self.result.get("points", [self.result]) for each in point[key]
        ]
        intervals = [each["adjusted_ci"] or each["score_ci"] for each in figures]
        return [high - low for low, high in intervals]


def run(line: str) -> Run:
    command = [sys.executable, "-m", "wumpus", *line.split(), "--json"]
    used, began = sum(os.times()[2:4]), time.perf_counter()
    printed = subprocess.run(command, capture_output=True, check=True, cwd=ROOT).stdout
    seconds = time.perf_counter() - began
    return Run(json.loads(printed), seconds, sum(os.times()[2:4]) - used or seconds)


def against_plain(lines: list[str], flags: str = "") -> None:
    """Times are ratios to the plain games. Precision is that of the interval which gains least."""
    print("| command | games | adjusted | seconds | time | precision | of differences |")
    print("| --- | --: | --- | --: | --: | --: | --: |")
    for line in lines:
        ours, plain = run(f"{line} {flags} --jobs 1"), run(f"{line} {PLAIN} --jobs 1")
        agent = ours.result.get("points", [ours.result])[0]["agents"][0]
        cells = [f"{agent['episodes']:,}", "yes" if agent["adjusted_ci"] else "no"]
        cells += [f"{ours.processor:.1f}", f"{ours.processor / plain.processor:.2f}"]
        for key in "agents", "differences":
            gains = [a / b for a, b in zip(plain.widths(key), ours.widths(key), strict=True)]
            cells.append(f"{min(gains):.1f}" if gains else "")
        print(f"| `{line}` | {' | '.join(cells)} |", flush=True)


def cores(lines: list[str]) -> None:
    print("| command | one core, seconds | by default | ratio |\n| --- | --: | --: | --: |")
    for line in lines:
        one, both = run(f"{line} --jobs 1"), run(line)
        assert one.result == both.result
        times = f"{one.seconds:.1f} | {both.seconds:.1f} | {one.seconds / both.seconds:.2f}"
        print(f"| `{line}` | {times} |", flush=True)


def main() -> None:
    parts = {
        "default": (against_plain, DEFAULT),
        "adjust": (lambda lines: against_plain(lines, "--adjust"), ADJUST),
        "cores": (cores, CORES),
    }
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("rows", nargs="*", type=int)
    options = parser.parse_args()
    measure, lines = parts[options.part]
    measure([lines[row] for row in options.rows] or lines)


if __name__ == "__main__":
    main()
