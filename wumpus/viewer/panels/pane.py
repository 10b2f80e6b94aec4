"""One episode at the current step, with all that a frame needs to draw it."""

from itertools import islice

from bayes import BayesError
from wumpus.agents import AgentDecision, Option
from wumpus.viewer.board.cave import Scene
from wumpus.viewer.board.explorer import Motion
from wumpus.viewer.board.tile_map import TrueCave
from wumpus.viewer.panels.why import explanation_of
from wumpus.viewer.state.analysis import EXACT_PHASES, PARTICLE_PHASES, TRACKED, Overlay
from wumpus.viewer.state.players import hint, hinting_agent, worker_for
from wumpus.viewer.state.session import Mode, Session
from wumpus.viewer.state.tracking import Tracking, likeliest_model
from wumpus.viewer.state.true_utilities import Utilities, UtilityQuery
from wumpus.world import WumpusError


class Pane:
    """What one board and its panel show. It asks for any background work that they need."""

    def __init__(self, session: Session, index: int) -> None:
        self.session, self.index = session, index
        self.episode = session.timeline.episodes[index]
        self.step = min(session.timeline.playback.step, self.episode.last)
        self.snapshot = self.episode.at(self.step)
        self.game = self.snapshot.game
        self.analysis = session.analysis(self.snapshot.knowledge, index)
        selected = session.view.selected is not None and session.view.pane == index
        self.asked = selected and not session.hints_hidden
        self.overlay = session.overlay_of(self.episode)
        self.why = explanation_of(session, self.analysis, self.overlay) if self.asked else None
        self.report = self.episode.report_at(self.step)
        self.hint_agent = ""
        self.decision: AgentDecision | str | None = self.episode.decision_at(self.step)
        if session.mode is Mode.PLAY:
            self.hint_agent, self.decision = self._hint() or ("", None)

    @property
    def option(self) -> Option | None:
        """The option whose utility is being explained, for as long as the agent has it."""
        view = self.session.view
        shown = view.option and view.pane == self.index and not self.logic_only
        if shown and isinstance(self.decision, AgentDecision):
            valued = (each for each in self.decision.options if each.utility is not None)
            return next((each for each in valued if each.label == view.option), None)
        return None

    @property
    def explains(self) -> bool:
        """Whether a square or an option has been asked about."""
        return self.asked or self.option is not None

    @property
    def logic_only(self) -> bool:
        """Whether every probability and utility is kept off the screen."""
        return self.overlay is Overlay.LOGIC

    def _hint(self) -> tuple[str, AgentDecision | str] | None:
        """An agent's name, and what it would do here or why it cannot say."""
        session, setup, known = self.session, self.session.setup, self.snapshot.knowledge
        if not session.view.hints or self.game.over:
            return None
        agent = hinting_agent(setup)
        worker = worker_for(agent, known.rules, known.grid.size, session.timeline.solver)
        try:
            decision = session.background.get(hint, agent, setup.portable, known, worker=worker)
        except (WumpusError, BayesError) as error:
            return agent, str(error)
        return (agent, decision) if decision else None

    def true_utilities(self) -> Utilities | None:
        """Of the decision's options: None while they are being found, and empty if never."""
        assert isinstance(self.decision, AgentDecision)
        view, timeline = self.session.view, self.session.timeline
        rules, snapshots = timeline.setup.rules, self.episode.snapshots
        agent = self.hint_agent or snapshots[self.step + 1].agent
        query = UtilityQuery.of(agent, rules, self.decision)
        unseen = view.board_only and not view.enlarged  # its panel is laid out only for its keys
        if query is None or unseen or timeline.is_late(self.step):
            return ()
        if timeline.sought is not None:  # this step shows only until that one has been played
            return None
        following = () if self.episode.held else islice(snapshots, self.step + 2, None)
        later = (UtilityQuery.of(each.agent, rules, each.underway) for each in following)
        return self.session.true_utilities.get(query, filter(None, later))

    def tracking(self) -> tuple[Tracking | None, float]:
        """The phase on show, and the share of it that has passed. A step plays its own phases."""
        session, analysis = self.session, self.analysis
        is_shown = session.wanders and self.overlay in TRACKED and not session.hints_hidden
        if not (is_shown and analysis and analysis.beliefs):
            return None, 1
        particles = session.view.particles if self.overlay is Overlay.PARTICLES else 0
        model, past = likeliest_model(analysis.beliefs), analysis.knowledge.past
        following = self.episode.at(self.step + 1).knowledge.past
        if not (fraction := session.timeline.playback.fraction) or following.before != past:
            return Tracking(model, past, session.view.phase, particles), 1
        _, *phases = (PARTICLE_PHASES if particles else EXACT_PHASES).values()
        passed, share = divmod(fraction * len(phases), 1)
        return Tracking(model, following, phases[int(passed)], particles), share

    def scene(self) -> Scene | None:
        if self.analysis is None:
            return None
        view, timeline, game = self.session.view, self.session.timeline, self.game
        motion = Motion(game, game)
        if (fraction := timeline.playback.fraction) and self.step < self.episode.last:
            following = self.episode.at(self.step + 1)
            motion = Motion(game, following.game, following.action, fraction)
        # Side by side, one game's end must not give the other's cave away.
        ended = game.over and (len(timeline.episodes) == 1 or timeline.ended)
        chosen = self.decision.chosen if isinstance(self.decision, AgentDecision) else None
        tracking, phase_done = self.tracking()
        return Scene(
            self.analysis,
            None if self.session.hints_hidden else self.overlay,
            TrueCave.of(game) if view.reveal or ended else None,
            motion,
            self.option or chosen,
            view.selected if self.asked else None,
            self.why.evidence if self.why and not tracking else (),
            tuple(self.report.pits.items()) if self.report and self.report.pits else (),
            tracking,
            phase_done,
        )
