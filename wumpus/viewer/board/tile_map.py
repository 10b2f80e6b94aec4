"""Choosing each square's tile from what is known about it."""

from functools import lru_cache
from typing import NamedTuple

from bayes.documents import percent
from wumpus.agents.decisions import IF_RIGHT
from wumpus.knowledge.beliefs.network import network_squares
from wumpus.runner.self_report import TOLERANCE
from wumpus.viewer.board.tiles import PATTERNS, Tile, TileKind
from wumpus.viewer.state.analysis import Overlay, Phase, PositionAnalysis, verdict
from wumpus.viewer.state.tracking import Tracking, tables_of
from wumpus.viewer.ui.boxes import clamp
from wumpus.viewer.wording import believed_and_exact
from wumpus.world import NO_SQUARES, START, Game, Heading, Size, Square, Squares, ahead

OwnPits = tuple[tuple[Square, float], ...]  # what a user's agent says that it believes


class TrueCave(NamedTuple):
    """What the cave really holds, which the fog hides."""

    size: Size
    pits: frozenset[Square]
    wumpus: Square | None
    gold: Square | None
    wumpus_alive: bool = True
    misread_breezes: frozenset[Square] = frozenset()
    misread_stenches: frozenset[Square] = frozenset()

    @classmethod
    def of(cls, game: Game) -> "TrueCave":
        cave = game.cave
        gold = None if game.has_gold else cave.gold
        misread = game.world.misread_breezes, game.world.misread_stenches
        return cls(cave.size, cave.pits, game.wumpus, gold, game.wumpus_alive, *misread)

    def contents(self, square: Square) -> tuple[str, ...]:
        here = {
            "pit": square in self.pits,
            "wumpus" if self.wumpus_alive else "wumpus-dead": square == self.wumpus,
            "gold": square == self.gold,
        }
        return tuple(thing for thing, present in here.items() if present)


class TileMap:
    """Each square's tile, chosen when it first comes into view. Without an overlay, fog."""

    def __init__(
        self,
        analysis: PositionAnalysis,
        overlay: Overlay | None,
        truth: TrueCave | None,
        glitter: Square | None,
        own_pits: OwnPits = (),
        tracking: Tracking | None = None,
    ) -> None:
        knowledge, proved = analysis.knowledge, analysis.deductions
        self.analysis, self.overlay, self.truth, self.glitter = analysis, overlay, truth, glitter
        # Readings that may be wrong prove nothing, except to logic, which trusts them.
        trusted = overlay is Overlay.LOGIC or (analysis.beliefs and not knowledge.rules.noise)
        self.safe, self.deadly = (proved.safe, proved.deadly) if trusted else (NO_SQUARES,) * 2
        absent = {Overlay.PIT: proved.no_pit, Overlay.WUMPUS: proved.no_wumpus}
        self.absent = absent[overlay] if trusted and overlay in absent else NO_SQUARES
        self.own_pits = dict(own_pits) if overlay is Overlay.PIT else {}
        self.visited, self.frontier = knowledge.visited, knowledge.frontier
        self.breezy, self.smelly = knowledge.breezy, knowledge.smelly
        self.safest = frozenset(() if overlay is Overlay.LOGIC else analysis.safest)
        self.nodes = network_squares(knowledge) if overlay is Overlay.NETWORK else None
        located = NO_SQUARES if knowledge.rules.noise or analysis.problem else proved.wumpus
        self.wumpus = next(iter(located), None)
        self.tracking = tracking
        self._chosen: dict[Square, Tile] = {}

    def __getitem__(self, square: Square) -> Tile:
        if square not in self._chosen:
            self._chosen[square] = self._choose(square)
        return self._chosen[square]

    def _choose(self, square: Square) -> Tile:
        pattern = (square[0] + 2 * square[1] + square[0] * square[1] // 3) % PATTERNS
        if self.nodes:
            tile = self._of_network(square, pattern, *self.nodes)
        elif self.tracking:
            tile = self._tracked(square, pattern, self.tracking)
        elif square in self.visited:
            tile = Tile(TileKind.FLOOR, pattern, self._lurking(square), marks=self._marks(square))
        else:
            tile = self._unvisited(square, pattern)
        is_earlier = self.tracking and self.tracking.phase <= Phase.MOVED  # than what is proved
        if (
            self.overlay
            and not is_earlier
            and square in self.deadly
            and tile.kind is not TileKind.DEADLY
        ):
            tile = tile._replace(marks=(*tile.marks, "proved deadly"))
        if self.truth:
            if square[0] > self.truth.size[0] or square[1] > self.truth.size[1]:
                tile = Tile(TileKind.ROCK)
            elif contents := self.truth.contents(square):
                tile = tile._replace(contents=contents)
        elif square == self.wumpus and self.overlay and not self.analysis.knowledge.wumpus_alive:
            tile = tile._replace(contents=("wumpus-dead",))
        return tile

    def _lurking(self, square: Square) -> str:
        """A visited square's number: a wandering wumpus may have come there since."""
        known, beliefs = self.analysis.knowledge, self.analysis.beliefs
        if not known.rules.wander or square == known.pose.square:
            return ""
        if self.overlay is Overlay.LOGIC:
            return "" if square in self.safe else "?"
        risk = beliefs.risk(square) if beliefs and self.overlay is Overlay.RISK else 0
        return percent(risk, 0) if risk else ""

    def _tracked(self, square: Square, pattern: int, tracking: Tracking) -> Tile:
        """The wumpus may be anywhere, so visited squares have numbers too."""
        exact, estimate = self._tracked_chances(square, tracking)
        visited = square in self.visited
        marks = self._marks(square) if visited else ()
        if not (exact or estimate):
            kind = TileKind.FLOOR if visited else TileKind.FOG
            return Tile(kind, pattern, muted=not visited, marks=marks)
        tile = Tile(TileKind.CHANCE, level=round(100 * estimate), marks=marks)
        if tracking.particles:
            word = f"{percent(estimate, 0)}, exact {percent(exact, 0)}"
            marks = tuple(mark for mark in marks if mark != "ladder")  # it would cover the words
            return tile._replace(number=percent(estimate, 0), word=word, marks=marks, dotted=True)
        return tile._replace(number=percent(exact, 0), word="visited" if visited else "")

    def _tracked_chances(self, square: Square, tracking: Tracking) -> tuple[float, float]:
        """A square's exact chance, and the one that its colour shows."""
        known, beliefs = self.analysis.knowledge, self.analysis.beliefs
        is_now = tracking.phase > Phase.MOVED and tracking.history == known.past
        if beliefs and is_now and not tracking.particles:  # over all sizes, if they are hidden
            return (beliefs.wumpus(square) if square in known.grid else 0,) * 2
        if square not in tracking.model.grid:
            return 0, 0
        exact, estimate = tables_of(tracking)
        return exact[at := tracking.model.state(square)], estimate[at]

    def _of_network(self, square: Square, pattern: int, pits: Squares, breezes: Squares) -> Tile:
        if square not in pits and square not in breezes:
            kind = TileKind.FLOOR if square in self.visited else TileKind.FOG
            return Tile(kind, pattern, muted=True)
        others = breezes if square in pits else pits
        edges = tuple(90 * way for way in Heading if ahead(square, way) in others)
        if square in breezes:
            felt = square in self.breezy
            word = "breeze" if felt else "no breeze"
            return Tile(TileKind.BREEZE_NODE, level=100 * felt, word=word, edges=edges)
        node = Tile(TileKind.PIT_NODE, word="pit", edges=edges)
        if beliefs := self.analysis.beliefs:
            chance = beliefs.pit(square)
            return node._replace(number=percent(chance, 0), level=round(100 * chance))
        return node

    def _marks(self, square: Square) -> tuple[str, ...]:
        marks = {
            "breeze": square in self.breezy,
            "stench": square in self.smelly,
            "ladder": square == START,
            "gold": square == self.glitter and not self.truth,
            "wrong breeze": bool(self.truth and square in self.truth.misread_breezes),
            "wrong stench": bool(self.truth and square in self.truth.misread_stenches),
        }
        return tuple(mark for mark, present in marks.items() if present)

    def _unvisited(self, square: Square, pattern: int) -> Tile:
        overlay, beliefs = self.overlay, self.analysis.beliefs
        muted, safest = square not in self.frontier, square in self.safest
        if overlay is None or square not in self.analysis.knowledge.grid:
            return Tile(TileKind.FOG, pattern, muted=True)
        pattern = pattern if muted else 0
        if square in self.own_pits and beliefs:
            believed, exact = self.own_pits[square], beliefs.pit(square)
            level, differs = round(100 * clamp(believed, 0, 1)), abs(believed - exact) > TOLERANCE
            number, true = believed_and_exact(believed, exact, places=0)
            return Tile(
                TileKind.CHANCE,
                pattern,
                number,
                level,
                f"exact {true}",
                muted and not differs,
                differs=differs,
            )
        if self.own_pits and beliefs:  # it names no value here, so ours must not pass for its own
            word = f"exact {percent(beliefs.pit(square), 0)}"
            return Tile(TileKind.FOG, pattern, "" if muted else "?", word=word, muted=muted)
        known = self.analysis.knowledge
        doubt = (IF_RIGHT,) if known.rules.noise else ()
        if square in self.deadly:
            eaten = square == self.wumpus and self.analysis.knowledge.wumpus_alive
            word = "proved wumpus" if eaten else "proved pit"
            word = verdict(known, square) if overlay is Overlay.LOGIC else word
            return Tile(TileKind.DEADLY, word=word, marks=doubt)
        if square in self.safe:
            word = verdict(known, square) if overlay is Overlay.LOGIC else "proved safe"
            return Tile(TileKind.SAFE, pattern, word=word, muted=muted, safest=safest, marks=doubt)
        if overlay is Overlay.LOGIC or beliefs is None:
            return Tile(TileKind.FOG, pattern, "?", word="unknown", muted=muted)
        read = {Overlay.PIT: beliefs.pit, Overlay.WUMPUS: beliefs.wumpus}.get(overlay, beliefs.risk)
        chance = read(square)
        word = f"no {overlay.value.lower()}" if square in self.absent else ""
        safest = safest and beliefs.risk(square) < 1
        word = word or ("safest" if safest else "")  # "0%, safest" would pass for the risk
        level = round(100 * chance)
        return Tile(TileKind.CHANCE, pattern, percent(chance, 0), level, word, muted, safest)


tile_map = lru_cache(maxsize=4)(TileMap)  # kept from frame to frame
