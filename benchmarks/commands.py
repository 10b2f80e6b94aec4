"""Each command from start to exit, at a usual size and at ten times that, on generated inputs.

    python benchmarks/commands.py [WORD] [--processor]

WORD keeps the commands that contain it. --processor gives processor time, which a busy machine
disturbs less; it is read from Unix's accounts.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from sample_class import write_class

import bayes

VARIABLES, ROWS, SIDES = (100, 1000), (10_000, 100_000), (5, 50)
PLAY = "wumpus play --agent logical --pit-prior 0.02 --seed 1 --size {}"

# Each {} is the size.
JOBS = [
    ("bayes query n{}.bif V0 --given V30=a", "variables", VARIABLES),
    ("bayes query n{}.bif --given V30=a --json", "variables, all marginals", VARIABLES),
    ("bayes query n{}.bif --given V30=a --do V20=b --json", "variables", VARIABLES),
    ("bayes query n{}.bif --given V30=a --mpe", "variables", VARIABLES),
    ("bayes query n{}.bif V0 V9 V18 --given Last=a --map", "variables", VARIABLES),
    ("bayes query n{}.bif V0 --given Last=a --working", "variables", (10, 100)),
    ("bayes query n100.bif V0 --given V30=a --method gibbs -n {}", "samples", ROWS),
    ("bayes query n100.bif V50 --cases part{}.csv -o out.csv --force", "rows", ROWS),
    ("bayes query learnt{}.bif Last --do V30=a", "variables", VARIABLES),
    ("bayes explain n{}.bif V0 --given V30=a --given Last=b", "variables", VARIABLES),
    ("bayes filter umbrella steps{}.csv -o out.csv --force", "steps", ROWS),
    ("bayes decide d{}.xdsl", "decisions", (5, 50)),
    ("bayes sample n100.bif -n {} -o out.csv --force", "rows", ROWS),
    ("bayes fit n100.bif full{}.csv -o out.bif --force", "rows", ROWS),
    ("bayes score n100.bif full{}.csv", "rows", ROWS),
    ("bayes learn narrow{}.csv -o out.bif --force", "rows of 20 variables", ROWS),
    ("bayes info n{}.bif", "variables", VARIABLES),
    ("bayes convert n{}.bif out.xdsl --force", "variables", VARIABLES),
    ("bayes draw n{}.bif -o out.svg --force", "variables", VARIABLES),
    ("bayes explore n{}.bif --export out.html --force", "variables", VARIABLES),
    ("wumpus probabilities 1,1 1,2:b 2,1:b --size {}", "a side", (10, 100)),
    ("wumpus sandbox --exercise --size {} --screenshot s.png --force", "a side", SIDES),
    (PLAY + " --text", "a side", SIDES),
    (PLAY + " --screenshot s.png --force", "a side", SIDES),
    (PLAY + " --screenshot s.svg --force", "a side", SIDES),
    (PLAY + " --export cave.html --force", "a side", SIDES),
    ("wumpus play --wander 0.1 --seed 1 --size {} --screenshot s.png --force", "a side", SIDES),
    ("wumpus compare probabilistic --wander 0.1 --episodes {}", "games", (10, 100)),
    (PLAY + " --record g.gif --force", "a side", SIDES),
    ("wumpus compare logical probabilistic --episodes {}", "games", ROWS),
    ("wumpus compare logical safest --episodes {} --report r.html --force", "games", ROWS),
    ("wumpus sweep logical safest --vary pit-prior=0.1,0.2,0.3 --episodes {}",
     "games a value", (200, 2000)),
    ("wumpus exercises --count {} --seed 1 -o sheet.html --force", "exercises", (30, 300)),
    ("wumpus exercises --count {} --seed 1 --practice -o p.html --force", "exercises", (10, 100)),
    ("wumpus grade --assignment agent --handout --episodes {} -o w --force", "games", (100, 1000)),
    ("wumpus grade pits{} --assignment pits -o marks --force", "students", (3, 30)),
]  # fmt: skip


def network(count, rng):
    """Three states each, and up to three parents among the last eight variables."""
    names, nodes = [*(f"V{n}" for n in range(count - 1)), "Last"], []
    for n, name in enumerate(names):
        parents = rng.permutation(names[max(0, n - 8) : n])[:3].tolist()
        table = rng.dirichlet([1, 1, 1], size=(3,) * len(parents))
        nodes.append(bayes.Node.from_array(name, list("abc"), parents, table))
    return bayes.Network(nodes)


def as_learnt(net):
    """With the notes of learning, so that --do must check that its effect is identifiable."""
    hidden = net.annotate("V7", properties={"never_observed": "true"})
    return hidden.annotate("V1", properties={"arbitrary_directions": "V0"})


def decision_process(steps, rng):
    """A Markov decision process with three states and two actions, unrolled."""
    nodes = [bayes.Node.from_array("S0", list("abc"), [], rng.dirichlet([1, 1, 1]))]
    for t in range(steps):
        table = rng.dirichlet([1, 1, 1], size=(3, 2))
        nodes += [
            bayes.DecisionNode(f"D{t}", ["stay", "go"], [f"S{t}"]),
            bayes.Node.from_array(f"S{t + 1}", list("abc"), [f"S{t}", f"D{t}"], table),
            bayes.UtilityNode(f"U{t}", rng.integers(100, size=3), [f"S{t + 1}"]),
        ]
    return bayes.DecisionNetwork(nodes)


def write_inputs(folder):
    rng = np.random.default_rng(0)
    networks = {count: network(count, rng) for count in (1000, 100, 10)}
    for count, net in networks.items():
        net.save(folder / f"n{count}.bif")
        as_learnt(net).save(folder / f"learnt{count}.bif")
    for rows in ROWS:
        cases = networks[100].sample(rows, seed=rng)
        bayes.write_cases(folder / f"full{rows}.csv", cases)
        umbrellas = bayes.examples.umbrella().sample(rows, seed=rng)["Umbrella"]
        bayes.write_cases(folder / f"steps{rows}.csv", {"Umbrella": umbrellas})
        for name, kept in ("part", range(9, 99, 9)), ("narrow", range(20)):
            columns = {f"V{n}": cases[f"V{n}"] for n in kept}
            bayes.write_cases(folder / f"{name}{rows}.csv", columns)
    for steps in 5, 50:
        decision_process(steps, rng).save(folder / f"d{steps}.xdsl")
    for students in 3, 30:
        write_class(folder / f"pits{students}", "pits", students)


def childrens_time():
    return sum(os.times()[2:4])


def seconds(command, folder, clock):
    """The best of three runs, or of as many as start within 0.6 s."""
    times = []
    while len(times) < 3 and sum(times) < 0.6:
        began = clock()
        words = [sys.executable, "-m", *command.split()]
        subprocess.run(words, cwd=folder, check=True, capture_output=True)
        times.append(clock() - began)
    return f"{min(times):.2f} s"


def main(folder, word, clock):
    write_inputs(folder)
    print("| command | N | usual | ten times |\n| --- | --- | ---: | ---: |")
    for command in "bayes --help", "wumpus --help", "wumpus compare --help":
        if word in command:
            print(f"| `{command}` | | {seconds(command, folder, clock)} | |")
    for command, unit, sizes in JOBS:
        if word in command:
            times = " | ".join(seconds(command.format(size), folder, clock) for size in sizes)
            shown = command.format("N").removesuffix(" --force")
            print(f"| `{shown}` | {sizes[0]:,} {unit} | {times} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="")
    parser.add_argument("--processor", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), given.word, childrens_time if given.processor else time.perf_counter)
