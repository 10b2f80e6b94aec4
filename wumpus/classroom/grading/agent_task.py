"""The `agent` assignment's task, as the rules in force have it."""

from collections.abc import Iterator

from bayes.documents import Block, Tabular
from wumpus.classroom.grading.grades import TaskText
from wumpus.classroom.grading.handouts import glossary, way_to_start
from wumpus.experiments.commands import command
from wumpus.experiments.setting import Setting


def agent_task(setting: Setting, beliefs_count: bool) -> TaskText:
    rules = setting.believed_rules
    size = "`None`: you must find the walls" if rules.size_hidden else "`(width, height)`"
    optional = "" if beliefs_count else "optional: "
    safe = "seem safest" if rules.noise else "it knows to be safe"
    rewards = [
        ["climbing out with the gold", f"+{rules.gold_reward}"],
        ["dying", f"−{rules.death_penalty}"],
        ["each action", f"−{rules.step_cost}"],
        ["the arrow", f"−{rules.arrow_cost}"],
    ]
    methods = {
        "`__init__(briefing)`": f"`briefing.size` is {size}, and `briefing.rules.pit_prior` is "
        "the prior",
        "`act(percept)`": "returns a `wumpus.Action`: `FORWARD`, `TURN_LEFT`, `TURN_RIGHT`, "
        "`GRAB`, `SHOOT` or `CLIMB`. The percept has the Booleans `stench`, `breeze`, `glitter`, "
        "`bump` and `scream`",
        "`pit_beliefs()`": optional + "returns `{(x, y): P(pit)}` for every unvisited square "
        "beside a visited one, given the latest percept and all before it",
        "`last_reason()`": "optional: returns a sentence on why it took its last action",
    }
    blocks: list[Block] = [
        " ".join(_cave(setting)),
        " ".join(_senses(setting)),
        Tabular("", [], rewards, align="lr"),
        "Write a class. A new instance is made for each game.",
        glossary(methods),
        way_to_start(
            "The starter keeps track of where it is, and its `route` finds the way to any square. "
            f"Fill in `decide`, so that it explores the squares that {safe}. Then "
            "watch it play, with its beliefs beside the exact ones."
        ),
    ]
    play = command(["play", "--agent", "agent.py"], setting)
    watching = f"To watch your agent, run `{play}`." if play else ""
    return TaskText("An agent for the wumpus world", blocks, watching)


def _cave(setting: Setting) -> Iterator[str]:
    rules, size = setting.believed_rules, setting.cave_size
    yield (
        "Your agent starts at (1, 1), the bottom left square of a cave, and faces east, towards "
        "(2, 1). It should fetch the gold and climb out where it came in."
    )
    if size is None:
        sides = [side for each, _ in rules.sizes for side in each]
        yield f"The cave's width and height are from {min(sides)} to {max(sides)} squares."
    chance = f"holds a pit with the probability {rules.pit_prior:g}, independently of the rest."
    if rules.pits_in_square:
        yield (
            "Pits lie only where x and y are both at most the cave's shorter side: in a cave of "
            f"4x7, within the bottom left 4x4. Each square there but (1, 1) {chance}"
        )
    else:
        yield f"Each square but (1, 1) {chance}"
    yield (
        "The wumpus and the gold each lie on any square but (1, 1), even one with a pit. Pits and "
        "the wumpus kill. The gold is often out of reach, so a good agent knows when to leave."
    )
    if rules.max_actions is None:
        limit = rules.action_limit(size or (1, 1))
        yield (
            f"A game ends once its score is below {rules.min_score:,.0f}, so after {limit:,} "
            "actions at most."
        )
    else:
        limit = rules.action_limit(size or max(rules.sizes)[0])
        yield f"A game ends after {limit:,} actions at most."


def _senses(setting: Setting) -> Iterator[str]:
    yield (
        "There is a breeze beside a pit, a stench on and beside the wumpus, and a glitter on the "
        "gold. Walking into a wall gives a bump. The one arrow flies straight ahead, and a scream "
        "tells that it has killed the wumpus."
    )
    if noise := setting.rules.noise:
        again = "breeze, but reads the stench afresh" if setting.rules.wander else "readings"
        yield (
            f"A square's breeze and stench are each misread with the probability {noise:g}, which "
            f"is briefing.rules.noise. A second visit gives the same {again}."
        )
    if wander := setting.rules.wander:
        yield (
            f"After each action, the wumpus moves to a square beside it with the probability "
            f"{wander:g}. If it finds the agent there, it eats it."
        )
