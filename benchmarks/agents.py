"""`probabilistic` and `planner`: against logic, against the optimum, and as estimators.

usage: python benchmarks/agents.py [logic] [optimum] [estimate] [--seconds S] [--noisy-nine]
"""

import argparse
import math
import statistics
import time
from collections import defaultdict
from dataclasses import replace
from itertools import product

from margins import mean_and_margin

import wumpus
from wumpus.agents import Kind
from wumpus.agents.evaluation import PolicyEvaluation, consequences
from wumpus.agents.logical import decide_by_proof
from wumpus.agents.probabilistic import decide_by_utility
from wumpus.agents.search import solve
from wumpus.agents.search.planner import decide_by_search
from wumpus.knowledge import first_percepts
from wumpus.runner.episode import run_episode

AIMA = wumpus.RULES["aima"]
FIRST_SEED = 9_000_000  # far from the caves that the agents were developed on
PENALTIES = 0, 250, 1000, 2000
POLICIES = decide_by_utility, decide_by_proof
FEWEST_GAMES = 4
FIRST_MOVES = (4, 0.2, 4000), (6, 0.2, 2000), (10, 0.2, 2000), (10, 0.1, 1000), (16, 0.02, 200)


def rules_of(prior, penalty, noise):
    return replace(AIMA, pit_prior=prior, death_penalty=penalty, noise=noise)


def score(name, rules, size, seed):
    start = wumpus.Game.start(wumpus.random_cave(rules, seed, size), rules, seed)
    *_, (_, end) = run_episode(start, wumpus.AGENTS[name](wumpus.Briefing(rules, size, seed)))
    return end.score


def starts(rules, size):
    chances = first_percepts(rules, size)
    return [
        (chance, wumpus.Knowledge.start(rules, size, percept)) for chance, percept, _ in chances
    ]


def exact_score(decide, rules, size):
    policy = PolicyEvaluation(decide, limit=10**7)
    return sum(chance * policy.value(start) for chance, start in starts(rules, size))


def lead_over_logic(rules, size, seconds, first_seed):
    """The lead, its margin and the number of games: exact in the smallest caves, else paired."""
    if size[0] <= (2 if rules.noise else 3):
        ours, theirs = (exact_score(each, rules, size) for each in POLICIES)
        return ours - theirs, 0.0, math.inf
    leads, began = [], math.inf
    while len(leads) < FEWEST_GAMES or time.process_time() - began < seconds:
        game = rules, size, first_seed + len(leads)
        leads.append(score("probabilistic", *game) - score("logical", *game))
        began = min(began, time.process_time())  # the first game pays for the opening
    return *mean_and_margin(leads), len(leads)


def logic(options):
    """Among so many settings some look behind by chance, so those play again, on other caves."""
    print("| size | settings | games in each, median | mean lead | ahead | behind | lowest lead |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | --- |")
    for side in 2, 3, 4, 6, 10, 20, 40:
        results = []
        for setting in product((0, 0.02, 0.1, 0.2, 0.5), PENALTIES, (0, 0.1, 0.3)):
            rules, size = rules_of(*setting), (side, side)
            lead, margin, games = lead_over_logic(rules, size, options.seconds, FIRST_SEED)
            if lead + margin < -1:
                again = 30 * options.seconds, 2 * FIRST_SEED
                lead, margin, games = lead_over_logic(rules, size, *again)
            results.append((lead, margin, games, setting))
        ahead = sum(lead - margin > 1 for lead, margin, *_ in results)
        behind = sum(lead + margin < -1 for lead, margin, *_ in results)
        lead, margin, _, setting = min(results, key=lambda each: each[0] + each[1])
        cells = (
            f"{side}x{side}",
            len(results),
            f"{statistics.median(each[2] for each in results):,.0f}".replace("inf", "all"),
            f"{statistics.fmean(each[0] for each in results):+.0f}",
            ahead,
            behind,
            f"{lead:+.1f} ± {margin:.1f} at prior, penalty, noise = {setting}",
        )
        print("|", " | ".join(map(str, cells)), "|", flush=True)


def optimum(options):
    """The largest gap, as a share of what is allowed: 5% or 5 points, and 1% or 1 point."""
    plain = list(product((0.05, 0.2, 0.5), PENALTIES, [0]))
    noisy = list(product((0.05, 0.2, 0.5), PENALTIES, (0.1, 0.3)))
    groups = [((2, 2), plain + noisy), ((3, 2), plain + noisy), ((3, 3), plain), ((5, 2), plain)]
    groups.append(((4, 3), [(0.1, 1000, 0), (0.2, 0, 0), (0.2, 1000, 0)]))
    if options.noisy_nine:  # a minute or more each
        groups.append(((3, 3), [(0.2, 1000, noise) for noise in (0.1, 0.2, 0.3)]))
    print("| size | settings | `probabilistic`: worst gap | `planner`: worst gap |")
    print("| --- | ---: | ---: | ---: |")
    for size, settings in groups:
        gaps = defaultdict(list)
        for rules in (rules_of(*setting) for setting in settings):
            best = solve(rules, size).score
            for decide in decide_by_utility, decide_by_search:
                gaps[decide].append((best - exact_score(decide, rules, size)) / max(best, 100))
        worst = " | ".join(f"{max(each):.2%}" for each in gaps.values())
        print(f"| {size[0]}x{size[1]} | {len(settings)} | {worst} |", flush=True)


def mean_error(rules, size):
    """|estimate - exact value| over the decisions to search on, weighted by their probability."""
    policy, level, error, weight = PolicyEvaluation(decide_by_utility), starts(rules, size), 0, 0
    while level:
        following = defaultdict(float)
        for chance, known in level:
            decision = decide_by_utility(known)
            if not known.gold_found and decision.chosen.kind is not Kind.LEAVE:
                error += chance * abs(decision.chosen.utility - policy.value(known))
                weight += chance
                for share, after in consequences(known, decision.actions).successors:
                    following[after] += chance * share
        level = [(chance, known) for known, chance in following.items()]
    return error / weight


def first_move_bias(rules, size, games):
    """The first estimate and the adjusted score, as means over the starts at which it stays."""
    first = [(chance, decide_by_utility(known).chosen) for chance, known in starts(rules, size)]
    leaving = sum(chance * chosen.utility for chance, chosen in first if chosen.kind is Kind.LEAVE)
    staying = [(chance, chosen) for chance, chosen in first if chosen.kind is not Kind.LEAVE]
    share = sum(chance for chance, _ in staying)
    played = wumpus.compare(
        ["probabilistic"], rules=rules, size=size, episodes=games, seed=9, adjust=True
    )["probabilistic"]
    margin = max(abs(end - played.estimate) for end in played.estimate_ci)
    expected = sum(chance * chosen.utility for chance, chosen in staying)
    return expected / share, (played.estimate - leaving) / share, margin / share


def estimate(options):
    print(f"mean error on 4x4: {mean_error(AIMA, (4, 4)):.1f}\n")
    print("| size | pit prior | games | first estimate | mean score from there |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for side, prior, games in FIRST_MOVES:
        first, mean, margin = first_move_bias(replace(AIMA, pit_prior=prior), (side, side), games)
        cells = f"{side}x{side}", prior, f"{games:,}", f"{first:.0f}", f"{mean:.0f} ± {margin:.0f}"
        print("|", " | ".join(map(str, cells)), "|", flush=True)


def main():
    parts = {"logic": logic, "optimum": optimum, "estimate": estimate}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--seconds", type=float, default=0.5, help="of games in each setting")
    parser.add_argument("--noisy-nine", action="store_true", help="solve noisy 3x3 caves too")
    options = parser.parse_args()
    for part in options.parts or parts:
        parts[part](options)
        print()


if __name__ == "__main__":
    main()
