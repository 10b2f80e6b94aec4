"""The UCI tournament: scores on generated caves, and against the best public agent on real ones.

usage: python benchmarks/tournament.py [AGENT...] [--episodes N] [--data FOLDER]

The folder holds uci-tournament.tar.gz (the caves) and uci-tournament-best.csv (map, score).
"""

import argparse
import csv
import tarfile
from pathlib import Path

from margins import mean_with_margin

import wumpus
from wumpus.runner.episode import run_episode
from wumpus.world import parse_map

UCI = wumpus.RULES["uci"]


def score(name, cave):
    game = wumpus.Game.start(cave, UCI)
    agent = wumpus.AGENTS[name](wumpus.Briefing(UCI, cave.size))
    *_, (_, end) = run_episode(game, agent)
    return end.score


def real_caves(folder):
    """Each cave of the tournament, with the best public agent's score on it."""
    with (folder / "uci-tournament-best.csv").open() as file:
        best = {row["map"]: int(row["score"]) for row in csv.DictReader(file)}
    with tarfile.open(folder / "uci-tournament.tar.gz") as archive:
        for member in archive:
            if member.isfile():
                text = archive.extractfile(member).read().decode()
                yield parse_map(text, member.name), best[Path(member.name).name]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("agents", nargs="*", default=["probabilistic", "planner"])
    parser.add_argument("--episodes", type=int, default=200_000, help="0: real caves only")
    parser.add_argument("--data", type=Path)
    options = parser.parse_args()
    if options.episodes:
        print(wumpus.compare(options.agents, rules="uci", episodes=options.episodes, seed=2027))
    if options.data:
        caves = list(real_caves(options.data))
        print(
            f"| agent | score on {len(caves):,} real caves | paired, less the best public agent |"
        )
        print("| --- | --- | --- |")
        for name in options.agents:
            scores = [score(name, cave) for cave, _ in caves]
            ahead = [ours - best for ours, (_, best) in zip(scores, caves, strict=True)]
            print(f"| `{name}` | {mean_with_margin(scores)} | {mean_with_margin(ahead)} |")


if __name__ == "__main__":
    main()
