"""The note on which rows of a learnt table had no case, in a form that outlasts edits.

The note names each parent with its states, and then has an entry for each row: a dash if the row
had cases, and otherwise the largest probability that it was given in their place.

    Old: False True, Treated: False True, - - - 0.5

The names find a row again after the table is rearranged. The number shows whether someone has
filled the row in since, and such a row is taken at its word.
"""

from collections.abc import Collection, Mapping, Sequence
from urllib.parse import quote, unquote

import numpy as np
from numpy.typing import NDArray

from bayes.model.factor import Factor, Table
from bayes.model.metadata import Metadata
from bayes.model.structure_notes import UNSEEN, NotedNetwork, damaged_note

INITIAL_UNSEEN = "initial_rows_without_cases"  # the same, for a dynamic network's first step
ROUNDING = 1e-3  # the note has three digits, and another program may save the table with few


def with_unseen(network: NotedNetwork, unseen: Mapping[str, NDArray[np.bool]]) -> Metadata:
    """The network's metadata, with just these rows noted as having had no case."""
    notes = {n: _note(network.factors[n], rows) for n, rows in unseen.items() if rows.any()}
    return network.metadata.with_property(UNSEEN, notes)


def _note(cpt: Factor, rows: NDArray[np.bool]) -> str:
    parents = [f"{quote(p.name)}: {' '.join(map(quote, p.labels))}" for p in cpt.variables[:-1]]
    largest = np.where(rows, cpt.table.max(axis=-1), 0).ravel().tolist()
    entries = {number: f"{number:.3g}" if number else "-" for number in set(largest)}
    return ", ".join([*parents, " ".join(map(entries.__getitem__, largest))])


def unseen_rows(network: NotedNetwork, name: str) -> NDArray[np.bool]:
    """For each row of a node's table, whether it had no case and has not been filled in since."""
    if (note := network.metadata.node(name).properties.get(UNSEEN)) is None:
        return np.zeros((), bool)
    cpt = network.factors[name]
    try:
        noted = _noted_entries(note, cpt)
    except ValueError:
        raise damaged_note(UNSEEN, name, note, "A: yes no, - 0.5") from None
    is_uniform = np.ptp(cpt.table, axis=-1) < ROUNDING
    is_unchanged = abs(cpt.table.max(axis=-1) - noted) < ROUNDING
    return np.asarray((noted > 0) & (is_uniform | is_unchanged))


def _noted_entries(note: str, cpt: Factor) -> Table:
    """The note's entries, with 0 for a dash, arranged as the table's rows are now."""
    *lists, entries = note.split(",")
    states = {
        unquote(parent.strip()): [unquote(state) for state in listed.split()]
        for parent, _, listed in (text.partition(":") for text in lists)
    }
    noted = np.array([0 if entry == "-" else entry for entry in entries.split()], float)
    noted = noted.reshape([len(labels) for labels in states.values()])
    axes = _former_places(cpt.names[:-1], list(states))
    kept = [axis for axis in axes if axis is not None]
    gone = [axis for axis in range(noted.ndim) if axis not in kept]
    noted = noted.transpose(*gone, *kept).max(axis=tuple(range(len(gone))))
    for at, (parent, axis) in enumerate(zip(cpt.variables, axes, strict=False)):
        if axis is None:
            noted = np.expand_dims(noted, at)
        else:  # a new state had no case, and no number either
            places = _former_places(parent.labels, list(states.values())[axis])
            padded = np.insert(noted, noted.shape[at], np.inf, at)
            noted = padded.take([-1 if place is None else place for place in places], at)
    return noted


def _former_places(names: Sequence[str], former: Sequence[str]) -> list[int | None]:
    """Where each name used to be. A new name in the place of one that has gone is a renaming.

    >>> _former_places(["c", "B", "a", "d"], ["a", "b", "c"])
    [2, 1, 0, None]
    """
    places = {name: at for at, name in enumerate(former)}
    vacant = {places[name] for name in places.keys() - set(names)}
    return [places.get(name, at if at in vacant else None) for at, name in enumerate(names)]


def at_first_step(metadata: Metadata, initial: Collection[str]) -> Metadata:
    """A dynamic network's metadata for its first step, where the `initial` tables are others."""
    notes = {n: note for n, note in metadata.property_texts(UNSEEN).items() if n not in initial}
    notes |= metadata.property_texts(INITIAL_UNSEEN)
    return at_later_steps(metadata).with_property(UNSEEN, notes)


def at_later_steps(metadata: Metadata) -> Metadata:
    """A dynamic network's metadata for any step but the first."""
    return metadata.with_property(INITIAL_UNSEEN, {})


def of_all_steps(first: Metadata, later: Metadata, initial: Collection[str]) -> Metadata:
    """A dynamic network's metadata, which has the notes on both tables of the `initial` nodes."""
    notes = {n: note for n, note in first.property_texts(UNSEEN).items() if n in initial}
    return first.with_property(INITIAL_UNSEEN, notes).with_property(
        UNSEEN, later.property_texts(UNSEEN)
    )
