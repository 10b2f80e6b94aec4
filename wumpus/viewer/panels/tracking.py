"""The strip under the board that takes a filter's step apart, and says what each phase does."""

from functools import partial

from bayes.documents import counted, percent
from wumpus.viewer.state.analysis import EXACT_PHASES, PARTICLE_PHASES, Phase
from wumpus.viewer.state.tracking import Tracking
from wumpus.viewer.state.view import PARTICLE_COUNTS, ViewOptions
from wumpus.viewer.tracking_words import action_in_words, percept_in_words, size_in_words
from wumpus.viewer.ui import theme
from wumpus.viewer.ui.boxes import Box, columns, cut_left, cut_right, cut_top
from wumpus.viewer.ui.canvas import Canvas, Control, Slide
from wumpus.viewer.ui.theme import LABEL, SMALL
from wumpus.viewer.ui.widgets import button, slider

ROW = 30
STRIP, NARROW_STRIP = 104, 124  # heights
ERROR_TIP = "The share of the particles' belief that lies on other squares than the exact one does"


def draw_tracking(
    canvas: Canvas, room: Box, view: ViewOptions, tracking: Tracking, prefix: str = ""
) -> None:
    """`prefix` tells the controls of two boards apart."""
    phases = PARTICLE_PHASES if tracking.particles else EXACT_PHASES
    now = next(phase for phase in phases.values() if phase >= tracking.phase)
    boxes = columns(cut_top(room, ROW, gap=4), len(phases), 6)
    for (name, phase), box in zip(phases.items(), boxes, strict=True):
        press, label = partial(view.show_phase, phase), name.capitalize()
        tip = "F goes to the next phase"
        button(canvas, box, prefix + label, press, on=phase is now, label=label, tip=tip)
    following = next((phase for phase in phases.values() if phase > now), Phase.BEFORE)
    canvas.shortcut("f", partial(view.show_phase, following))
    if tracking.particles:
        _draw_count(canvas, cut_top(room, ROW, gap=2), view, tracking, prefix)
    canvas.paragraph(phase_in_words(tracking), room, SMALL, theme.SOFT)


def _draw_count(
    canvas: Canvas, row: Box, view: ViewOptions, tracking: Tracking, prefix: str
) -> None:
    last, count = len(PARTICLE_COUNTS) - 1, counted(view.particles, "particle")
    place = min(range(last + 1), key=lambda at: abs(PARTICLE_COUNTS[at] - view.particles))

    def move(share: float) -> None:
        view.particles = PARTICLE_COUNTS[round(share * last)]

    canvas.text(count, cut_left(row, 108).midleft, LABEL, spoken=False)
    error = cut_right(row, 84)
    slider(canvas, row, f"{prefix}Number of particles", Slide(place / last, last, move), count)
    canvas.text(f"Error {percent(tracking.error, 0)}", error.midright, LABEL, anchor="midright")
    canvas.controls.append(Control(f"{prefix}Error", error, tip=ERROR_TIP))


def phase_in_words(tracking: Tracking) -> str:
    step, phase, model = tracking.step, tracking.phase, tracking.model
    if step.seen is None:
        start = "The particles are drawn from" if tracking.particles else "This is"
        text = f"{start} the belief after the first percept. Take a step to see it change."
    elif phase is Phase.BEFORE:
        text = f"The {'particles' if tracking.particles else 'belief'} before the last action."
    elif tracking.particles:
        text = _particles_in_words(tracking)
    elif phase is not Phase.MOVED:
        text = f"{percept_in_words(step.seen, model.rules)} The belief is scaled to sum to 1 again."
    elif step.seen.wumpus_alive:
        moves = f"The wumpus moves with the chance {model.rules.wander:g}, so the belief spreads."
        text = f"{action_in_words(step)} {moves}".strip()
    else:
        text = f"{action_in_words(step)} A dead wumpus stays, so nothing spreads.".strip()
    return f"{size_in_words(model)} {text}".strip()


def _particles_in_words(tracking: Tracking) -> str:
    swarm = tracking.swarm
    if tracking.phase is Phase.MOVED:
        moved = int((swarm.moved != swarm.before).sum())
        return f"Each particle moves as the wumpus might. {moved:,} changed square, in red."
    if swarm.is_lost:
        return "Every particle is lost: none fits the percept. New ones start from this step alone."
    if tracking.phase is Phase.WEIGHED:
        unfit = int((swarm.weights == 0).sum())
        return f"A dot's size is how well it fits what was sensed. {unfit:,} weigh nothing, in red."
    copied = counted(len(set(swarm.chosen.tolist())), "old particle")
    return f"New particles are drawn in proportion to the weights. All are copies of {copied}."
