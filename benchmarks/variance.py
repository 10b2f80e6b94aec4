"""What taking the luck out gains, what it costs, and whether the intervals hold.

python benchmarks/variance.py [savings] [first] [coverage] [mistakes]

Times are CPU seconds on one core, each in a fresh process, so that every cache is cold.
"""

import argparse
import json
import resource
import subprocess
import sys

import numpy as np

from wumpus import compare

PAIR = ["logical", "probabilistic"]
SETTINGS = [  # with the games to play
    ({"size": (4, 4)}, 10_000),
    ({"size": (6, 6)}, 2000),
    ({"rules": "uci"}, 2000),
    ({"noise": 0.1}, 2000),
]
COVERED = [{"size": (4, 4)}, {"size": (3, 3), "pit_prior": 0.8}, {"size": (3, 2), "noise": 0.1}]
LAUNCH = "import sys; from wumpus.cli import main; sys.exit(main())"


def run(agents, *flags):
    """A comparison's JSON, and the CPU time that its command took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    line = [sys.executable, "-c", LAUNCH, "compare", *agents, *flags, "--jobs", "1", "--json"]
    result = json.loads(subprocess.run(line, capture_output=True, check=True).stdout)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return result, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def flags_of(setting):
    values = {
        name: "{}x{}".format(*value) if name == "size" else value for name, value in setting.items()
    }
    return [f"--{name.replace('_', '-')}={value}" for name, value in values.items()]


def label(setting):
    return "`" + " ".join(flags_of(setting)) + "`"


def margin(figure, key):
    return (figure[key][1] - figure[key][0]) / 2


def savings():
    """Games saved: the square of the ratio of the intervals' widths."""
    print("| setting | agent | games | plain | adjusted | fewer games | time a game |")
    print("| --- | --- | --: | --: | --: | --: | --: |")
    for setting, games in SETTINGS:
        for agent in PAIR:
            flags = [*flags_of(setting), f"--episodes={games}", "--seed=1"]
            _, plain_seconds = run([agent], *flags, "--no-adjust")
            result, seconds = run([agent], *flags, "--adjust")
            plain, adjusted = (margin(result["agents"][0], k) for k in ("score_ci", "adjusted_ci"))
            print(
                f"| {label(setting)} | {agent} | {games:,} | ± {plain:.1f} | ± {adjusted:.1f} "
                f"| {(plain / adjusted) ** 2:.0f}x | {seconds / plain_seconds:.1f}x |",
                flush=True,
            )


def first():
    """`wumpus compare logical probabilistic`, against the same with --exact."""
    (exact, exact_seconds), (sampled, seconds) = run(PAIR, "--exact"), run(PAIR)
    lead = sampled["differences"][0]
    print(
        f"lead {lead['adjusted']:.2f}",
        "({:.2f} to {:.2f})".format(*lead["adjusted_ci"]),
        f"in {seconds:.1f} s; exactly {exact['differences'][0]['score']:.2f}",
        f"in {exact_seconds:.1f} s; ratio {seconds / exact_seconds:.2f}",
    )


def coverage(seeds=400):
    """The share of seeds whose interval holds the exact figure: the lowest of each kind."""
    agents = [*PAIR, "safest"]
    print("| setting | games | score | adjusted | difference | adjusted difference | rates |")
    print("| --- | --: | --: | --: | --: | --: | --: |")
    for setting in COVERED:
        truth = compare(agents, exact=True, jobs=1, **setting)
        for games in 5, 20, 100:
            options = setting | {"episodes": games, "adjust": True, "jobs": 1}
            hits = [_hits(compare(agents, seed=seed, **options), truth) for seed in range(seeds)]
            lowest = (np.mean(kind, axis=0).min() for kind in zip(*hits, strict=True))
            shares = " | ".join(f"{share:.1%}" for share in lowest)
            print(f"| {label(setting)} | {games} | {shares} |", flush=True)


def _hits(result, truth):
    def held(figures, interval, exact):
        pairs = zip(getattr(result, figures), getattr(truth, figures), strict=True)
        return [
            getattr(a, interval)[0] <= getattr(b, exact) <= getattr(a, interval)[1]
            for a, b in pairs
        ]

    means = [
        held(figures, interval, "score")
        for figures in ("agents", "differences")
        for interval in ("score_ci", "adjusted_ci")
    ]
    wins, deaths = (held("agents", f"{rate}_ci", rate) for rate in ("win_rate", "death_rate"))
    return *means, wins + deaths


def mistakes():
    """All of an agent's mistakes together, against its exact gap to the optimum."""
    agents = ["optimal", "planner", "probabilistic", "logical", "safest"]
    print("| setting | " + " | ".join(agents) + " |\n| --- |" + " --: |" * len(agents))
    for setting in {"size": (3, 3)}, {"size": (4, 3)}, {"size": (3, 2), "noise": 0.1}:
        truth = compare(agents, exact=True, jobs=1, **setting)
        result = compare(agents, episodes=2000, adjust=True, jobs=1, **setting)
        cells = (
            f"{sum(each.points for each in agent.mistakes):.1f} / {truth[agent.name].gap:z.1f}"
            for agent in result.agents
        )
        print(f"| {label(setting)} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (savings, first, coverage, mistakes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    for name in parser.parse_args().parts or parts:
        parts[name]()
        print()
