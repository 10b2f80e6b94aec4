"""A board in words, for those who cannot see it. It says what the tiles show, and no more."""

from collections import defaultdict
from functools import lru_cache

from wumpus.viewer.board.cave import Scene
from wumpus.viewer.board.tile_map import TileMap
from wumpus.viewer.board.tiles import Tile, TileKind
from wumpus.world import Game, Square
from wumpus.world.phrases import in_words

MOST_SQUARES = 40  # the nearest; a large cave's frontier is too long to listen to


def describe_board(scene: Scene) -> str:
    """The cave's size, the explorer, and the squares that are visited or on the frontier."""
    known, tiles = scene.analysis.knowledge, scene.tiles
    overlay = f", showing the {scene.overlay.value} overlay" if scene.overlay else ""
    size = "unknown size" if known.rules.size_hidden else "{} by {} squares".format(*scene.size)
    sentences = [f"A cave of {size}{overlay}."]
    if scene.motion:
        sentences.append(whereabouts(scene.motion.before))
    return " ".join([*sentences, _squares_in_words(tiles, scene.selected or known.pose.square)])


@lru_cache(maxsize=4)  # it stays the same while the explorer walks
def _squares_in_words(tiles: TileMap, centre: Square) -> str:
    known, (x, y) = tiles.analysis.knowledge, centre
    squares = {*known.visited, *known.frontier}
    if truth := tiles.truth:
        squares.update(truth.pits, filter(None, (truth.wumpus, truth.gold)))
    nearest = sorted(squares, key=lambda at: (abs(at[0] - x) + abs(at[1] - y), at))[:MOST_SQUARES]
    alike = defaultdict[str, list[Square]](list)
    for square in sorted(nearest):
        alike[_in_words(tiles[square])].append(square)
    sentences = [f"{words[0].upper()}{words[1:]}: {in_words(at)}." for words, at in alike.items()]
    if len(squares) > MOST_SQUARES:
        sentences.append("Squares further away are left out.")
    return " ".join(sentences)


def whereabouts(game: Game) -> str:
    where = f"The explorer is at {game.square}, facing {game.facing.name.lower()}."
    return f"{where} Percepts: {game.percept}." if game.outcome is None else "The game is over."


def _in_words(tile: Tile) -> str:
    visited = tile.kind in (TileKind.FLOOR, TileKind.BREEZE_NODE)
    number = "" if tile.number == "?" or tile.dotted else tile.number  # a dotted one's word has it
    marks = ["the way out" if mark == "ladder" else mark for mark in tile.marks]
    contents = [f"holds {thing.replace('-', ', ')}" for thing in tile.contents]
    safest = "safest" if tile.safest and tile.word != "safest" else ""
    parts = ["visited" if visited else "", number, tile.word, safest, *marks, *contents]
    return ", ".join(filter(None, parts)) or "unknown"
