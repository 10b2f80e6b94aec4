"""Random positions to ask about: some visited squares, and the breezes on them."""

from random import Random

from wumpus.world import START, Grid, Square, Squares, only


def random_breezes(grid: Grid, steps: int, rng: Random, density: float) -> dict[Square, bool]:
    """Whether there is a breeze on each of up to `steps` connected squares of a random cave."""
    pits = Squares(at for at in grid.all if at != START and rng.random() < density)
    visited = only(START)
    for _ in range(steps - 1):
        if safe := grid.beside(visited) - visited - pits:
            visited |= only(rng.choice(sorted(safe)))
    breezy = grid.beside(pits)
    return {square: square in breezy for square in sorted(visited)}
