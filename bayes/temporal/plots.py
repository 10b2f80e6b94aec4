"""Beliefs and sequences of states, plotted against time above the evidence."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bayes.data.column import displayed
from bayes.data.evidence_rows import Codes
from bayes.documents.plots import COLOURS, MARKS, add_missing_fonts, style
from bayes.drawing.lettering import shortened
from bayes.errors import InvalidQuery, TooLarge
from bayes.model import Table, Variable
from bayes.temporal.steps import Steps

MOST_ANSWERS = 16
MOST_FINDINGS = 4  # panels of evidence; further variables are left out
MOST_MARKED = 60  # steps, each of which gets a mark on its line
MOST_POINTS = 1000  # along the axis; more steps than this are averaged in runs
MOST_LABELS = 5
AXIS_LETTERS = 72  # that fit along the time axis
MOST_DIVIDERS, MOST_NAMED = 50, 12  # sequences


def plot_steps(
    steps: Steps, title: str, beliefs: Mapping[str, Table], paths: Mapping[str, Codes]
) -> Figure:
    """A panel for each belief and each path, whose rows are in the order of the table."""
    if len(beliefs) + len(paths) > MOST_ANSWERS:
        raise TooLarge(f"a plot has room for {MOST_ANSWERS} variables; name the ones to show")
    if not len(steps):
        raise InvalidQuery("there are no steps to plot")
    codes, order = dict(zip(steps.variables, steps.codes, strict=True)), steps.rows
    in_time = slice(None) if order is None else order
    findings = [name for name in steps.variables if name in steps.observed][:MOST_FINDINGS]
    heights = [2.2] * len(beliefs) + [1.3] * len(paths) + [1.0] * len(findings)
    with style():
        figure = Figure(figsize=(8, sum(heights) + 0.9))
        panels = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)
        unused = iter(panels[:, 0])
        for name, table in beliefs.items():
            _draw_belief(next(unused), steps.variables[name], table[in_time], steps)
        for name, path in paths.items():
            _draw_states(next(unused), steps.variables[name], path[in_time], name, COLOURS[0])
        for name in findings:
            label = f"{name}, as observed"
            _draw_states(next(unused), steps.variables[name], codes[name], label, COLOURS[-1])
        starts = np.flatnonzero(steps.is_first)[1:]
        for panel in panels[:, 0]:
            for start in starts if len(starts) <= MOST_DIVIDERS else ():
                panel.axvline(start - 0.5, color=COLOURS[-1], linewidth=0.6, linestyle=":")
        if steps.by and 0 < len(starts) < MOST_NAMED:
            _name_sequences(panels[0, 0], steps, starts)
        _label_time(panels[-1, 0], steps, len(starts) + 1)
        figure.suptitle(title, x=0.01, ha="left", fontweight="bold")
        add_missing_fonts(figure)
    return figure


def _name_sequences(axes: Axes, steps: Steps, starts: Codes) -> None:
    edges = np.array([0, *starts, len(steps)]) - 0.5
    above = axes.secondary_xaxis("top")
    above.set_xticks((edges[:-1] + edges[1:]) / 2, [str(name) for name in steps.sequence_names()])
    above.tick_params(length=0)
    above.spines["top"].set_visible(False)


def _label_time(axes: Axes, steps: Steps, sequences: int) -> None:
    """The steps' own labels if the table has any, and otherwise their numbers."""
    column = steps.label_column()
    title = column.name if column else "step"
    if sequences > 1:
        title += f", with {sequences:,} sequences end to end"
    if (run := _run_length(len(steps))) > 1:
        title += f" (each point is the mean of {run:,})"
    axes.set(xlabel=title, xlim=(-0.5, len(steps) - 0.5))

    def label(position: int) -> str:
        if column is None:
            return f"{position:,}"
        return shortened(displayed(column.cell(steps.row(position))), 20)

    widest = max(len(label(at)) for at in range(0, len(steps), run))
    locator = MaxNLocator(AXIS_LETTERS // max(widest + 2, 6), integer=True, min_n_ticks=1)
    ticks = [int(at) for at in locator.tick_values(0, len(steps)) if 0 <= at < len(steps)]
    axes.set_xticks(ticks, list(map(label, ticks)))


def _run_length(steps: int) -> int:
    return -(-steps // MOST_POINTS)


def _draw_belief(axes: Axes, variable: Variable, table: Table, steps: Steps) -> None:
    """A line for each of a few states, and one alone for two. Many states are shades."""
    starts = np.arange(0, len(table), run := _run_length(len(table)))
    means = np.add.reduceat(table, starts) / np.diff(starts, append=len(table))[:, None]
    if variable.size > len(COLOURS):
        _draw_shares(axes, variable, means, len(table), f"P({variable.name}): darker is likelier")
        return
    breaks = np.flatnonzero(steps.is_first & (run == 1))[1:]  # no line joins two sequences
    xs = np.insert(starts + (run - 1) / 2, breaks, np.nan)
    means = np.insert(means, breaks, np.nan, 0)
    shown = variable.states[:1] if variable.size == 2 else variable.states
    for state, line, colour, mark in zip(shown, means.T, COLOURS, MARKS + "X", strict=False):
        marker = mark if len(table) <= MOST_MARKED else ""
        axes.plot(
            xs, line, color=colour, marker=marker, markersize=4, linewidth=1.2, label=f" {state}"
        )
    title = f"P({variable.name}={shown[0]})" if len(shown) == 1 else f"P({variable.name})"
    axes.set(title=title, ylim=(-0.04, 1.04))
    axes.grid(axis="y")
    if len(shown) > 1:
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def _draw_states(axes: Axes, variable: Variable, codes: Codes, title: str, colour: str) -> None:
    """A mark for each step's state, and none in a gap. A long sequence is shades."""
    seen = np.flatnonzero(codes >= 0)
    if (run := _run_length(len(codes))) > 1:
        counts = np.zeros((-(-len(codes) // run), variable.size))
        np.add.at(counts, (seen // run, codes[seen]), 1 / run)
        _draw_shares(axes, variable, counts, len(codes), f"{title}: darker is more often")
        return
    size = 5 if len(codes) <= MOST_MARKED else 2
    axes.plot(seen, codes[seen], "s", color=colour, markersize=size)
    axes.grid(axis="y")
    _label_states(axes, variable, title)


def _draw_shares(axes: Axes, variable: Variable, shares: Table, steps: int, title: str) -> None:
    extent = (-0.5, len(shares) * _run_length(steps) - 0.5, variable.size - 0.5, -0.5)
    axes.imshow(shares.T, "Blues", vmin=0, aspect="auto", interpolation="nearest", extent=extent)
    _label_states(axes, variable, title)


def _label_states(axes: Axes, variable: Variable, title: str) -> None:
    ticks = range(0, variable.size, -(-variable.size // MOST_LABELS))
    axes.set_yticks(ticks, [str(variable.states[at]) for at in ticks])
    axes.set(title=title, ylim=(variable.size - 0.5, -0.5))
