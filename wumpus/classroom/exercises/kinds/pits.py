"""The chance of a pit on a board, by adding up the layouts of the frontier that fit the breezes."""

from dataclasses import replace

from bayes.documents import RichText, Tabular, joined, number
from wumpus.classroom.boards import question_board
from wumpus.classroom.exercises.exercise import (
    Exercise,
    Part,
    Passage,
    is_informative,
    written_out,
)
from wumpus.classroom.exercises.scenarios import Attempt, require
from wumpus.classroom.positions import random_breezes
from wumpus.knowledge import Knowledge, PitLayouts, deduce, pit_layouts, pit_probabilities
from wumpus.viewer.state.sandbox import EXERCISE
from wumpus.world import RULES, Square, grid_of
from wumpus.world.phrases import in_words

SIZES = [(4, 4), (4, 4), (5, 4), (4, 5), (5, 5)]
PRIORS = [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4]
RULES_WITH = {prior: replace(RULES["aima"], pit_prior=prior) for prior in PRIORS}
PIT_DENSITY = 0.15  # in the caves that are walked; denser ones give fewer and duller positions
FEWEST_LAYOUTS, MOST_LAYOUTS, MOST_SQUARES = 5, 8, 4


def pits(attempt: Attempt) -> Exercise:
    """A square that logic leaves open, where at least two breezes share a possible cause."""
    rng = attempt.rng
    size, prior = rng.choice(SIZES), rng.choice(PRIORS)
    grid = grid_of(size)
    breezes = random_breezes(grid, rng.randint(5, 9), rng, PIT_DENSITY)
    require(sum(breezes.values()) >= 2)
    require(breezes != EXERCISE)  # every student has the textbook's solution
    known = Knowledge.of(RULES_WITH[prior], size, breezes)
    require(grid.around(known.visited) != grid.all)  # the wumpus needs a square too
    proved = deduce(known)
    frontier = sorted(known.frontier - proved.no_pit)
    require(len(frontier) <= MOST_SQUARES and not proved.pit)
    square, posterior = rng.choice(frontier), pit_probabilities(size, breezes, prior)
    working = pit_layouts(known, square, most=MOST_LAYOUTS)
    require(list(working.squares) == frontier)
    require(len(working.layouts) >= FEWEST_LAYOUTS and not working.rest)
    require(is_informative(posterior[square], [prior]))

    setting = (
        f"In this cave, each square other than (1,1) holds a pit with probability {prior:g},"
        " independently of the others. There is a breeze on a square exactly when a pit lies"
        " directly above, below, left or right of it. The agent has visited the shaded squares and"
        " found no pit in them; “calm” means no breeze. A square is written (column,row)."
    )
    ruled_out = sorted(known.frontier & proved.no_pit)
    data = {
        "size": list(size),
        "prior": prior,
        "breezes": [[x, y, felt] for (x, y), felt in breezes.items()],
        "square": list(square),
    }
    prompt = f"Find the probability of a pit in {_name(square)}."
    mirrored = sorted((y, x, felt) for (x, y), felt in breezes.items())
    straight = sorted((x, y, felt) for (x, y), felt in breezes.items())
    return Exercise(
        "Pits in the cave",
        [setting, question_board(size, breezes, square)],
        [Part.probability(prompt, posterior[square], marks=5)],
        _solution(working, square, ruled_out, prior),
        data,
        shape=tuple(min(straight, mirrored)),
        work=len(working.layouts),
    )


def _solution(
    working: PitLayouts, square: Square, ruled_out: list[Square], prior: float
) -> Passage:
    safe = "The visited squares hold no pit"
    if ruled_out:
        safe += f", and the calm ones rule out a pit in {in_words(map(_name, ruled_out))}"
    rows = []
    for layout in working.layouts:
        factors = [prior if at in layout.pits else 1 - prior for at in working.squares]
        cells = ["pit" if at in layout.pits else "–" for at in working.squares]
        rows.append([*cells, written_out("×", factors, layout.product)])
    products = [layout.product for layout in working.layouts]
    with_pit = [layout.product for layout in working.layouts if square in layout.pits]
    quotient = joined(" / ", [number(sum(with_pit)), number(working.total)])
    header = [*map(_name, working.squares), "prior probability"]
    return [
        f"{safe}. That leaves {in_words(map(_name, working.squares))} to explain the breezes. The"
        " other squares are independent of the evidence, so they sum out. A layout fits if it puts"
        " a pit beside every breeze.",
        Tabular("The layouts that fit", header, rows, labels=len(working.squares)),
        RichText(f"With a pit in {_name(square)}: ", written_out("+", with_pit, sum(with_pit))),
        RichText("All that fit: ", written_out("+", products, working.total)),
        RichText(f"Normalise: P(pit in {_name(square)}) = ", quotient, " = ", number(working.pit)),
    ]


def _name(square: Square) -> str:
    return f"({square[0]},{square[1]})"
