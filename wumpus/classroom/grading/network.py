"""The `network` assignment: a network that is built from a story, and marked by what it means.

Any file that states the story's independences and gives its posteriors gets full marks, whatever
its names, the order of its states, or the direction of an arrow that could point either way.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from bayes import Network, Node
from bayes.documents import Tabular, counted, number
from bayes.model import Table, describe
from bayes.model.dag import Arrow, Dag
from wumpus.classroom.grading.functions import titled
from wumpus.classroom.grading.grades import (
    AssignmentOptions,
    Finding,
    Grade,
    SchemeLine,
    TaskText,
    points_text,
)
from wumpus.classroom.grading.handouts import glossary, way_to_start
from wumpus.classroom.grading.network_reading import (
    Interpretation,
    TableFaults,
    load_leniently,
    read_as,
)
from wumpus.classroom.submissions.candidates import Submission, Wanted
from wumpus.runner.loading import AgentFile
from wumpus.runner.programs import AgentProgram

WANTED = Wanted(
    "Bayesian network",
    r"(?i)<(smile|bif|network)\b|^\s*(network|variable|net|node|bayes)\b",
    "network.xdsl",
    files=r".+\.(xdsl|bif|xmlbif|bifxml|xml|net|hugin|uai)(\.txt|\.xml)?",
    file_kind="network file, such as .xdsl or .bif",
)
GRAPH_POINTS, TABLE_POINTS = 40, 60
ROW_TOLERANCE = 0.005  # so that tables which were worked out by hand may be rounded


class StoryNode(NamedTuple):
    """A variable, the sentences that give its table, and that table."""

    name: str
    meaning: str
    story: str
    parents: tuple[str, ...]
    chances: list[float] | list[list[float]] | float  # of its first state, or of all three
    states: tuple[str, ...] = ("yes", "no")

    @property
    def quotation(self) -> str:
        return f"The story says: “{self.story}”"


STORY = (
    StoryNode(
        "Wind",
        "the strength of the wind",
        "On six days in ten the wind is calm, on three it is fresh, and on one there is a gale.",
        (),
        [0.6, 0.3, 0.1],
        ("calm", "fresh", "gale"),
    ),
    StoryNode(
        "Fault",
        "the ferry's engine has a fault",
        "Whatever the weather, the engine has a fault on two days in twenty-five.",
        (),
        0.08,
    ),
    StoryNode(
        "Flag",
        "the coastguard flies a warning flag",
        "The coastguard, who knows nothing of the ferry, flies a warning flag in 90% of gales, on "
        "40% of fresh days, and by mistake on 5% of calm ones.",
        ("Wind",),
        [0.05, 0.4, 0.9],
    ),
    StoryNode(
        "Smoke",
        "there is black smoke when the engine starts",
        "A faulty engine gives black smoke three times in four when it starts. A sound one starts "
        "cleanly 85% of the time.",
        ("Fault",),
        [0.75, 0.15],
    ),
    StoryNode(
        "Cancelled",
        "the crossing is cancelled",
        "The captain measures the wind and inspects the engine, and heeds neither flags nor smoke. "
        "With a sound engine, the crossing is cancelled on 2% of calm days, 10% of fresh days and "
        "60% of days with a gale. With a fault, the ferry still sails on 30% of calm days, 20% of "
        "fresh days and 5% of days with a gale.",
        ("Wind", "Fault"),
        [[0.7, 0.02], [0.8, 0.1], [0.95, 0.6]],
    ),
    StoryNode(
        "Queue",
        "there is a queue at the road bridge",
        "Drivers take the road bridge when there is no ferry, and nothing else here affects them. "
        "There is a queue on 85% of the days when the crossing is cancelled, and on a quarter of "
        "the others.",
        ("Cancelled",),
        [0.85, 0.25],
    ),
)

TASK = TaskText(
    "Build a network from a story",
    [
        "A ferry crosses to an island each morning. Build a Bayesian network for one such morning.",
        *(node.story for node in STORY),
        glossary({f"`{n.name}`": f"{n.meaning}: {', '.join(n.states)}" for n in STORY}),
        way_to_start(
            "The starter has these variables, with no arrows and no numbers. Open it in the "
            "explorer, and choose Edit. Draw an arrow from each direct cause to its effect, and no "
            "others. Then fill in the tables."
        ),
    ],
    "To open the explorer, run `bayes explore network.xdsl`, and save the file when you have "
    "finished. GeNIe can edit the file too.",
)


@cache
def story_network() -> Network:
    """The network that the story describes."""
    nodes = []
    for name, _, _, parents, chances, states in STORY:
        table = np.array(chances)
        table = table if len(states) > 2 else np.stack([table, 1 - table], axis=-1)
        nodes.append(Node.from_array(name, states, parents, table))
    return Network(nodes, "ferry")


class WrongRow(NamedTuple):
    """A posterior of a variable, given its causes, that is not the story's."""

    name: str
    given: dict[str, str]
    got: Table | None  # None if the student's network cannot give it
    expected: Table


@dataclass(frozen=True)
class NetworkAssignment:
    """A file with a network. There is nothing to draw at random, so the seed plays no part."""

    seed: int
    name, task, headline = "network", TASK, "the story's independences and posteriors"
    wanted = WANTED

    @property
    def scheme(self) -> Tabular:
        rows = [["Independences", str(GRAPH_POINTS)], ["Posteriors", str(TABLE_POINTS)]]
        return Tabular("", ["part", "points"], rows, align="lr")

    def marking(self, time_limit: float) -> str:
        return (
            "Your network is marked by what it means. Its graph should state the independences "
            "that the story implies, and no others. Its posterior for each variable, given each "
            f"case of that variable's causes, should be within {ROW_TOLERANCE} of the story's. "
            "Those cases are all worth the same. The order of states and the layout do not matter."
        )

    def mark(self, submission: Submission, program: AgentProgram) -> Grade:
        assert isinstance(program.code, AgentFile)
        story = story_network()
        network, faults = load_leniently(program.code.path)
        reading = read_as(story, network)
        right, total = _independences_right(story, reading.graph)
        graph_points = GRAPH_POINTS * float(np.prod(right / total))
        rows = sum(cpt.table[..., 0].size for cpt in story.factors.values())
        wrong = list(_wrong_rows(story, reading))
        statements = (
            f"{right[0]} of {total[0]} independences, and {right[1]} of {total[1]} dependences"
        )
        table_points, tally = TABLE_POINTS * (1 - len(wrong) / rows), rows - len(wrong)
        parts = (
            SchemeLine("Independences", graph_points, GRAPH_POINTS, statements),
            SchemeLine("Posteriors", table_points, TABLE_POINTS, f"{tally} of {rows} right"),
        )
        findings = [
            *_graph_findings(story, reading, GRAPH_POINTS - graph_points),
            *_table_findings(story, reading, wrong, TABLE_POINTS / rows, faults),
        ]
        if reading.guesses and wrong:
            text = f"These names are not the story's, so the best fit was taken: {reading.guesses}."
            findings.append(Finding("How your names were read", text))
        return Grade(submission, parts, tuple(findings))


def create(options: AssignmentOptions) -> NetworkAssignment:
    return NetworkAssignment(options.seed)


# The graph


def _independences_right(story: Network, graph: Dag) -> tuple[Table, Table]:
    """Of the story's independences and of its dependences, how many a graph shares; and of all.

    The marks go by the product of the two shares, so that no arrows and all arrows both earn none.
    """
    right, total = np.zeros(2, int), np.zeros(2, int)
    for x, y in combinations(story.order, 2):
        others = [name for name in story.order if name not in (x, y)]
        for given in (each for k in range(len(others) + 1) for each in combinations(others, k)):
            holds = story.d_separated(x, y, given)
            total[int(not holds)] += 1
            if {x, y, *given} <= graph.parents.keys():
                right[int(not holds)] += graph.d_separated(x, y, given) == holds
    return right, total


def _graph_findings(story: Network, reading: Interpretation, lost: float) -> Iterator[Finding]:
    """The variables and arrows to blame, which share the points that were lost."""
    if not lost:
        return
    absent = [name for name in story.order if name not in reading.names]
    ours, theirs = [a for a in story.arrows if not set(a) & set(absent)], reading.arrows
    backward = [arrow for arrow in theirs if arrow[::-1] in ours]
    missing = [arrow for arrow in ours if arrow not in theirs and arrow[::-1] not in theirs]
    extra = [arrow for arrow in theirs if arrow not in ours and arrow not in backward]
    # Some arrows can point either way. Blame those only if nothing else is wrong.
    harmful = [arrow for arrow in backward if not _can_turn(story, arrow[::-1])]
    backward = harmful if harmful or absent or missing or extra else backward
    faults = {
        "missing variable": (absent, "No node stands for {}. Use the story's names."),
        "missing arrow": (_named(missing), "The story has a direct effect here: {}."),
        "extra arrow": (_named(extra), "The story has no direct effect here: {}."),
        "reversed arrow": (_named(backward), "This runs from the effect to the cause: {}."),
    }
    if not (count := sum(len(names) for names, _ in faults.values())):
        faults = {"extra node": (reading.extra, "The story has no place for {}.")}
        count = len(reading.extra)
    for error, (names, text) in faults.items():
        if names:
            yield _finding(error, text.format(", ".join(names)), lost * len(names) / count)


def _can_turn(story: Network, arrow: Arrow) -> bool:
    """Whether the arrow is covered: turning it round then changes no independence."""
    cause, effect = arrow
    return {cause, *story.parents[cause]} == set(story.parents[effect])


def _named(arrows: list[Arrow]) -> list[str]:
    return [f"{cause} → {effect}" for cause, effect in arrows]


def _finding(error: str, text: str, lost: float, table: Tabular | None = None) -> Finding:
    return Finding(
        titled(error, f"{points_text(lost)} points lost"), text, error, lost, table=table
    )


# The tables


def _wrong_rows(story: Network, reading: Interpretation) -> Iterator[WrongRow]:
    for name, cpt in story.factors.items():
        got, parents = reading.conditional(name), cpt.variables[:-1]
        for at in product(*(range(parent.size) for parent in parents)):
            row = None if got is None or np.isnan(got[at]).any() else got[at]
            if row is None or np.abs(row - cpt.table[at]).max() > ROW_TOLERANCE:
                given = {v.name: str(v.states[i]) for v, i in zip(parents, at, strict=True)}
                yield WrongRow(name, given, row, cpt.table[at])


def _table_findings(
    story: Network, reading: Interpretation, wrong: list[WrongRow], each: float, faults: TableFaults
) -> Iterator[Finding]:
    """For each variable, its wrong rows, and the sentences that give the right ones."""
    for node in STORY:
        if not (rows := [row for row in wrong if row.name == node.name]):
            continue
        error, cause = _cause(story, reading, node, rows)
        if fault := faults.get(reading.names.get(node.name, "")):
            error, cause = "row is no distribution", f"{fault} {node.quotation}"
        cells = [
            [describe(row.given) or "always", *(number(p, 3) for p in row.got)]
            for row in rows
            if row.got is not None
        ]
        header = ["given", *(f"your P({node.name}={state})" for state in node.states)]
        text = f"{node.name} is wrong in {counted(len(rows), 'row')}. {cause}"
        table = Tabular("", header, cells, labels=1) if cells and not fault else None
        yield _finding(error, text, each * len(rows), table)


def _cause(
    story: Network, reading: Interpretation, node: StoryNode, rows: list[WrongRow]
) -> tuple[str, str]:
    """The error's name, and what to say of it."""
    for name in node.name, *node.parents:
        if name not in reading.names:
            return "missing variable", f"It needs a node for {name}."
        if name not in reading.states:
            states = ", ".join(map(str, story.variables[name].states))
            return "wrong states", f"{name} must have the states {states}."
    quotation = node.quotation
    parents = {cause for cause, effect in reading.arrows if effect == node.name}
    if parents != set(node.parents) and not np.array_equal(
        *_independences_right(story, reading.graph)
    ):
        causes = ", ".join(node.parents) or "none"
        arrows = [*reading.arrows, *(arrow[::-1] for arrow in reading.arrows)]
        is_missing = any((parent, node.name) not in arrows for parent in node.parents)
        is_turned = any(parent not in parents for parent in node.parents) or any(
            (node.name, parent) in story.arrows for parent in parents
        )
        kind = "missing" if is_missing else "reversed" if is_turned else "extra"
        return f"{kind} arrow", f"Its direct causes in the story are: {causes}. {quotation}"
    found = [(row.got, row.expected) for row in rows if row.got is not None]
    if all(np.ptp(got) < ROW_TOLERANCE for got, _ in found):
        return "table not filled in", f"Every state is still as likely as another. {quotation}"
    if all(np.abs(got[::-1] - expected).max() <= ROW_TOLERANCE for got, expected in found):
        return "states exchanged", f"The numbers are right, but on the wrong states. {quotation}"
    return "wrong row", quotation
