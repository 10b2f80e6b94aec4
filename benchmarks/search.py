"""`optimal` and `planner`: the cost of a solve, and what looking ahead gains over `probabilistic`.

usage: python benchmarks/search.py [solve] [exact] [paired] [--games N] [--baseline FOLDER]

FOLDER is a checkout of another version. Each game is then solved by that version too, in turn.

The two agents differ in few games, and then by a win or a death, so the plain paired difference of
their scores is noisy. Its expectation equals that of the advantage: the sum, over the planner's
decisions, of what its move gains on `probabilistic`'s if `probabilistic` plays on from either. That
can be averaged over what may be perceived, and so has a far narrower interval. Both are printed.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from margins import mean_with_margin

import wumpus
from wumpus.agents import Kind
from wumpus.agents.probabilistic import decide_by_utility
from wumpus.agents.search.planner import decide_by_search, in_doubt
from wumpus.knowledge import predict

AIMA, UCI = wumpus.RULES["aima"], wumpus.RULES["uci"]
FIRST_SEED = 7_000_000  # far from the caves that anything was tuned on
LINES = 30  # of play, sampled to value a move
SOLVES = {
    "3x3": ({}, (3, 3)),
    "4x3": ({}, (4, 3)),
    "3x3, noise 0.1": ({"noise": 0.1}, (3, 3)),
    "4x4": ({}, (4, 4)),
    "4x4, a shot of 10 in all": ({"arrow_cost": 9}, (4, 4)),
}  # changes to the rules, and the size
SOLVER = """
import json, os, sys, time, psutil, wumpus
from dataclasses import replace
from wumpus.agents.search import solve
changes, size = json.loads(sys.argv[1])
rules, size = replace(wumpus.RULES["aima"], **changes), tuple(size)
memory, process, began = [], psutil.Process(), time.process_time()
score = solve(rules, size, lambda _: memory.append(process.memory_info().rss)).score
solved = time.process_time()
solve(replace(rules, name="the same, but not in memory"), size)
print(json.dumps([score, solved - began, max(memory), time.process_time() - solved]), flush=True)
os._exit(0)
"""
SETTINGS = {f"{n}x{n}": (AIMA, (n, n), 1) for n in range(5, 11)} | {
    "uci": (UCI, None, 3),
    "5x5, noise 0.05": (replace(AIMA, noise=0.05), (5, 5), 0.1),
}  # the rules, the size, and a multiple of --games


def solved_by(checkout, game):
    """In a new process: the optimum, the time to solve, the most memory, and the time to load."""
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"WUMPUS_CACHE": folder, "PYTHONPATH": str(checkout)}
        command = [sys.executable, "-c", SOLVER, json.dumps(game)]
        return json.loads(subprocess.check_output(command, env=environment, cwd=folder))


def solves(options):
    header = ["cave", "optimum", "solve, processor time", "most memory", "load from the cache"]
    header += ["the baseline's solve", "times as fast"] if options.baseline else []
    print(f"| {' | '.join(header)} |\n{'| --- ' * len(header)}|")
    for name, game in SOLVES.items():
        score, seconds, memory, loading = solved_by(Path(wumpus.__file__).parents[1], game)
        row = [name, f"{score:.6f}", f"{seconds:.1f} s", f"{memory / 2**20:.0f} MB"]
        row.append(f"{loading:.2f} s")
        if options.baseline:
            their_score, their_seconds, _, _ = solved_by(options.baseline.resolve(), game)
            assert abs(their_score - score) < 1e-6
            row += f"{their_seconds:.1f} s", f"{their_seconds / seconds:.1f}"
        print(f"| {' | '.join(row)} |", flush=True)


def exact(_):
    print("| agent | exact score, 4x4 |\n| --- | --- |")
    for result in wumpus.compare(["probabilistic", "planner"], exact=True).agents:
        print(f"| `{result.name}` | {result.score:.3f} |", flush=True)


def worth(decision, lines, rng):
    """An unbiased estimate of a decision's score, if `probabilistic` plays on after it."""
    known, actions = decision.knowledge, decision.actions
    rules, last = known.rules, actions[-1]
    before = known.at(decision.chosen.route.poses[len(actions) - 1])
    points, spin = -rules.step_cost * (len(actions) - 1), rng.random()
    chances = predict(before, last)
    going_on = sum(chance.probability for chance in chances if chance.outcome is None)
    for probability, percept, outcome in chances:
        points += probability * rules.reward(last, before.has_arrow, outcome)
        if outcome is None:
            share = lines * probability / going_on  # under one line: follow it with that chance
            if share < 1 and (spin := spin - share) >= 0:
                continue
            spin %= 1
            sequel = decide_by_utility(before.after(last, percept))
            points += probability / min(share, 1) * worth(sequel, max(share, 1), rng)
    return points


def play(name, rules, size, seed):
    """A game's score, and each decision with the seconds that it took."""
    cave = wumpus.random_cave(rules, seed, size)
    game = wumpus.Game.start(cave, rules, seed)
    agent, decisions = wumpus.AGENTS[name](wumpus.Briefing(rules, cave.size, seed)), []
    while not game.over:
        previous, began = agent.decision, time.perf_counter()
        action = agent.act(game.percept)
        if agent.decision is not previous:
            decisions.append((agent.decision, time.perf_counter() - began))
        game = game.step(action)
    return game.score, decisions


def advantage(known, rng):
    ours, theirs = decide_by_search(known), decide_by_utility(known)
    if ours.actions == theirs.actions or ours.chosen.kind is theirs.chosen.kind is Kind.LEAVE:
        return 0.0
    return worth(ours, LINES, rng) - worth(theirs, LINES, rng)


def paired(options):
    print("| caves | games | paired difference | advantage | searches | median | 95% under |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for name, (rules, size, multiple) in SETTINGS.items():
        differences, advantages, seconds, rng = [], [], {}, random.Random(0)
        for seed in range(FIRST_SEED, FIRST_SEED + round(options.games * multiple)):
            score, decisions = play("planner", rules, size, seed)
            differences.append(score - play("probabilistic", rules, size, seed)[0])
            advantages.append(sum(advantage(each.knowledge, rng) for each, _ in decisions))
            for decision, took in decisions:  # a position met again is remembered, and not counted
                if decision.knowledge not in seconds and in_doubt(decision.knowledge):
                    seconds[decision.knowledge] = took
        gains = f"{mean_with_margin(differences, '+')} | {mean_with_margin(advantages, '+')}"
        times = "too few | too few"
        if len(seconds) > 1:
            twentieths = statistics.quantiles(seconds.values(), n=20)
            times = f"{1000 * twentieths[9]:.0f} ms | {1000 * twentieths[18]:.0f} ms"
        print(f"| {name} | {len(differences):,} | {gains} | {len(seconds)} | {times} |", flush=True)


def main():
    parts = {"exact": exact, "paired": paired, "solve": solves}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--games", type=int, default=800)
    parser.add_argument("--baseline", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WUMPUS_CACHE"] = folder
        for part in options.parts or ("solve", "exact", "paired"):
            parts[part](options)
            print()


if __name__ == "__main__":
    main()
