"""The product of a square matrix and a message, both in logarithms, which BLAS does not offer.

For each column of the message m and each state j, it is the sum, or the maximum, over i of the
terms m[i] + matrix[i, j].
"""

from collections.abc import Callable
from math import sqrt
from typing import TypeAlias

import numpy as np

from bayes.model.factor import Table, logarithm

MatrixProduct: TypeAlias = Callable[[Table], Table]

SMALL_BUFFER = 16  # entries; with its usual buffer, numpy copies a broadcast operand first
SAFE_RANGE = 650.0  # e^-650 is still an ordinary float
RANKS_AT_ONCE = 8
TERMS_A_TURN = 2000  # made all at once, they cost as much as one turn of a kernel's loop
BREAK_EVEN = 9  # going by rank costs about as much as so many times √states diagonals


class LogMatrix:
    """A matrix, and the quickest way to its product; `add` is `np.logaddexp` or `np.maximum`."""

    def __init__(self, matrix: Table, add: np.ufunc) -> None:
        self._matrix, self._add = np.ascontiguousarray(matrix), add
        self._least = matrix.min(where=matrix > -np.inf, initial=0)
        self._exp = np.exp(matrix.T) if add is np.logaddexp else None
        states, ranks = np.arange(len(matrix)), BREAK_EVEN * sqrt(len(matrix))
        wrapped = matrix[(states[:, None] + states) % len(matrix), states, None]
        shifts = np.flatnonzero(wrapped.max(axis=(1, 2)) > -np.inf).tolist()
        self._diagonals = {shift: wrapped[shift] for shift in shifts}
        by_rank = add is np.maximum and len(shifts) > ranks
        self._by_rank = ByRank(matrix).times if by_rank else None
        self._few_terms = TERMS_A_TURN * (ranks if by_rank else len(shifts))

    def times(self, message: Table) -> Table:
        """The product."""
        if self._exp is not None:
            least = message.min(where=message > -np.inf, initial=0)
            if self._least + least > -SAFE_RANGE:  # no term can underflow
                return logarithm(self._exp @ np.exp(message))
        if message.size * len(message) <= self._few_terms:
            terms = self._matrix[:, None, :] + message[:, :, None]
            return np.asarray(self._add.reduce(terms, axis=0).T)
        with np.errstate():  # which restores the buffers' size
            np.setbufsize(SMALL_BUFFER)
            return (self._by_rank or self._by_diagonals)(message)

    def _by_diagonals(self, message: Table) -> Table:
        """The terms along one diagonal are the message, shifted, plus that diagonal.

        So numpy's loops are long, and a diagonal of zeros, as in a left-to-right model, is skipped.
        """
        states, twice = len(message), np.concatenate([message, message])
        product, terms = np.full(message.shape, -np.inf), np.empty(message.shape)
        for shift, diagonal in self._diagonals.items():
            np.add(twice[shift : shift + states], diagonal, out=terms)
            self._add(product, terms, out=product)
        return product


class ByRank:
    """The maxima of a large product, without making most of its terms: the threshold algorithm.

    Take the terms of the message's largest entries, and those of each column's largest entries, in
    order of rank. A term that is still unmade is at most the sum of the next two, so stop when
    every maximum has reached that. It usually takes about 2√states ranks.
    """

    def __init__(self, matrix: Table) -> None:
        self._matrix = np.ascontiguousarray(matrix)
        self._sources = np.argsort(-matrix, axis=0)  # by rank, the states that lead to each
        self._ranked = np.take_along_axis(matrix, self._sources, axis=0)

    def times(self, message: Table) -> Table:
        """The product."""
        rows = np.ascontiguousarray(message.T)  # a row for each of its columns
        order = np.argsort(-rows, axis=1)
        ranked = np.take_along_axis(rows, order, axis=1)
        product, best = np.empty_like(rows), np.full(rows.shape, -np.inf)
        unfinished = np.arange(len(rows))
        for rank, (sources, entries) in enumerate(zip(self._sources, self._ranked, strict=True)):
            if rank and rank % RANKS_AT_ONCE == 0:
                goes_on = (best < ranked[:, rank, None] + entries).any(axis=1)
                if not goes_on.all():
                    product[unfinished] = best
                    parts = unfinished, rows, order, ranked, best
                    unfinished, rows, order, ranked, best = (part[goes_on] for part in parts)
                if not len(unfinished):
                    break
            terms = rows.take(sources, axis=1, mode="wrap")
            np.maximum(best, np.add(terms, entries, out=terms), out=best)
            terms = self._matrix.take(order[:, rank], axis=0, mode="wrap", out=terms)
            np.maximum(best, np.add(terms, ranked[:, rank, None], out=terms), out=best)
        product[unfinished] = best
        return product.T
