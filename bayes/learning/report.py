"""What a fitted or learnt network tells of how it was found."""

from dataclasses import dataclass
from typing import NamedTuple

from bayes.errors import listing
from bayes.model.dag import Arrow


@dataclass(eq=False, repr=False)
class FitReport:
    """The amount of data, the log-likelihood after each round, and the rows without any count."""

    cases: float  # the rows that observe anything, or the sum of their weights
    empty_cells: int
    log_likelihoods: tuple[float, ...]
    converged: bool
    unseen_rows: dict[str, int]
    starts: int
    notes: tuple[str, ...]
    imputed: bool = False  # the empty cells were drawn, since exact EM would take too long

    def summary(self) -> str:
        """The report in words."""
        lines = [f"cases: {self.cases:,.10g}; log-likelihood: {self.log_likelihoods[-1]:,.2f}"]
        if self.imputed:
            lines[-1] += f", after the {self.empty_cells:,} empty cells were filled by sampling"
        elif self.empty_cells:
            end = "converged" if self.converged else "stopped before converging,"
            last = len(self.log_likelihoods)
            lines.append(f"empty cells: {self.empty_cells:,}; EM {end} in round {last:,}")
            if self.starts > 1:
                lines[-1] += f", from the best of {self.starts:,} starts"
        if self.unseen_rows:
            rows = listing([f"{rows:,} of {name}" for name, rows in self.unseen_rows.items()])
            lines.append(f"table rows that no case falls on: {rows}")
        return "\n".join([*lines, *self.notes])


class ArrowStrength(NamedTuple):
    """What the bootstrap's resamples say of the arrow from one variable to another."""

    strength: float  # the share of them in which the two are joined, either way
    direction: float  # of those, the share with this direction; an undirected edge counts half


@dataclass(eq=False, repr=False)
class StructureReport:
    """What the cases say of the arrows."""

    undirected: tuple[Arrow, ...]  # those whose direction the cases do not settle
    strengths: dict[Arrow, ArrowStrength]  # by bootstrap, if that was asked for
