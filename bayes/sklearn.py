"""A Bayesian-network classifier for scikit-learn. It needs the extra `sklearn`."""

import re
from collections.abc import Hashable, Iterable
from math import prod
from numbers import Integral
from typing import Any, Self

import numpy as np

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import multiclass, validation
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "bayes.sklearn needs scikit-learn: pip install scikit-learn", name=error.name
    ) from None

from bayes.data.dataset import Dataset, EncodedCases
from bayes.data.evidence_rows import UNOBSERVED
from bayes.errors import BayesError, did_you_mean, listing
from bayes.inference.batches import evidence_rows
from bayes.inference.junction_tree import query_batch
from bayes.learning.classifier.attributes import ColumnRules
from bayes.learning.classifier.training import counted_network, weighted_network
from bayes.learning.fitting import FitOptions, counts_for_weights
from bayes.learning.structures import (
    OTHERS,
    ParentNames,
    Structure,
    naive_bayes,
    parents_in,
    spelt_as,
    with_others,
)
from bayes.model import NetworkData, Table, Variable, Variables, typed_states
from bayes.model.dag import closure
from bayes.model.factor import logarithm
from bayes.model.structure_notes import with_arrows
from bayes.network import Network

__all__ = ["BayesianNetworkClassifier"]

WEIGHTED = ("auto", "tan", "weighted-naive-bayes")
MOST_SPARSE_CELLS = 10**8  # a sparse matrix is made dense, since a zero is a value like any other


class BayesianNetworkClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts a class from a raw table, with text, numbers, gaps and states that it never saw.

    Args:
        structure: "naive-bayes" is the textbook's. "weighted-naive-bayes" gives each attribute a
            weight; "tan" adds a tree among them; and "auto" also adds the class's Markov blanket
            in a learnt network. Or give arrows among the columns and the class, in any form that
            `bayes.fit` takes.
        bins: The intervals for a column of numbers; by default from 3 to 16, as cases grow.
        categorical_features: The columns whose numbers are only codes: names, positions, a mask,
            or "all". They are never cut into intervals, nor left out as ids.
        missing: The values that mean "not observed", beside an empty cell, such as ["?", -1].
        smoothing: The pseudo-count for "naive-bayes" and for given arrows; by default, 1.

    An array's columns are called x0, x1 and so on. Unless `bins` is given, "naive-bayes" and given
    arrows keep whole numbers as states if there are up to 20, or if they are 0, 1, 2... without a
    gap. On such codes, naive Bayes agrees with scikit-learn's `CategoricalNB`.

    Attributes:
        network_: The `bayes.Network` whose posteriors are the predictions.
        target_: The name of the class in it.
        notes_: Which columns were left out, and where numbers were cut.

    >>> cases = [["sunny", 25], ["rain", 12], ["sunny", None], ["rain", 15]] * 5
    >>> classifier = BayesianNetworkClassifier().fit(cases, ["out", "in"] * 10)
    >>> classifier.predict([["sunny", None], ["snow", 12]]).tolist()
    ['out', 'in']
    """

    def __init__(
        self,
        structure: Structure = "auto",
        bins: int | None = None,
        *,
        categorical_features: Iterable[str | int | bool] | None = None,
        missing: str | float | Iterable[object] | None = None,
        smoothing: float | None = None,
    ) -> None:
        self.structure, self.bins, self.smoothing = structure, bins, smoothing
        self.categorical_features, self.missing = categorical_features, missing

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn the network from a table of attributes, and each row's class.

        A whole `sample_weight` counts copies of its row. If any is not whole, the weighted
        structures use only the weights' ratios.
        """
        is_weighted = isinstance(self.structure, str) and self.structure in WEIGHTED
        self._check_options(is_weighted)
        labels = validation.validate_data(self, y=y)
        data = self._dataset(X, reset=True)
        validation.check_consistent_length(range(len(data)), labels)
        multiclass.check_classification_targets(labels)
        notes: list[str] = []
        if sample_weight is not None:
            weights = _checked_weights(sample_weight, len(data))
            kept = weights > 0
            data, labels, weights = data.take(kept), labels[kept], weights[kept]
            if is_weighted and (weights % 1).any():  # they count no cases, so only ratios matter
                weights, _ = counts_for_weights(weights / weights.sum())
            data = Dataset(data, weights=weights)
        self.classes_, classes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("there is only one class; a classifier needs two or more")

        self.target_, parents = self._class_and_arrows(getattr(y, "name", None), is_weighted)
        target = Variable(self.target_, typed_states(map(str, self.classes_)))
        keeps_codes = not is_weighted and self.bins is None
        columns = ColumnRules(self.bins, self._categorical_columns(), keeps_codes, _is_frame(X))
        data = columns.discretised(data)
        self._attributes = attributes = columns.attributes(data, parents)

        classes = classes.astype(np.min_scalar_type(-target.size - 1))
        cases = EncodedCases(np.vstack([attributes.encode(data).T, classes]).T, data.weights, {})
        if is_weighted:
            network = weighted_network(attributes, target, cases, str(self.structure))
            network.metadata = with_arrows(network, set(network.arrows))  # they only predict
        else:
            variables = Variables([*attributes.variables.values(), target], "the classifier")
            smoothing = 1 if self.smoothing is None else self.smoothing
            network = counted_network(with_others(parents, variables), variables, cases, smoothing)
            notes += _not_joined(network, self.target_)
        self.network_, self.notes_ = Network._from_data(network), (*data.notes, *notes)
        return self

    def predict_proba(self, X: Any) -> Table:
        """P(class | row), in the order of `classes_`.

        A number that training never saw counts as the nearest one. A gap, or text that training
        never saw, is summed out.
        """
        validation.check_is_fitted(self)
        data, network, attributes = self._dataset(X, reset=False), self.network_, self._attributes
        by_name = dict(zip(attributes.variables, attributes.encode(data).T, strict=True))
        by_name[self.target_] = np.full(len(data), UNOBSERVED, np.int8)
        evidence = evidence_rows(np.array([by_name[name] for name in network.variables]).T, {})
        target = network._engine.graph.scope((network.variables[self.target_],))
        [posteriors], _ = query_batch(network._engine, evidence, target)
        return posteriors

    def predict_log_proba(self, X: Any) -> Table:
        """The logarithms of `predict_proba`."""
        return logarithm(self.predict_proba(X))

    def predict(self, X: Any) -> Any:
        """Each row's most probable class."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _check_options(self, is_weighted: bool) -> None:
        if self.bins is not None and not (isinstance(self.bins, Integral) and self.bins > 1):
            raise ValueError(f"bins is a whole number, 2 or more, not {self.bins!r}")
        if is_weighted and self.smoothing is not None:
            raise ValueError(
                f"the structure {self.structure!r} chooses its smoothing;"
                " set smoothing only for 'naive-bayes' or for given arrows"
            )
        FitOptions(self.smoothing).check()

    def _dataset(self, X: Any, *, reset: bool) -> Dataset:
        """The attributes, under the names that their columns had in training."""
        if is_frame := _is_frame(X):
            validation.validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            X = _dense(X)
            X = validation.validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)
            if X.dtype == object:
                X = np.frompyfunc(lambda c: c if isinstance(c, Hashable) else str(c), 1, 1)(X)
        missing = [self.missing] if isinstance(self.missing, (int, float)) else self.missing
        data = Dataset(X, missing=missing, header=True)  # for scikit-learn, every row is a case
        if reset:
            self._names = [name if is_frame else f"x{name}" for name in data.columns]
        return data.renamed(self._names)

    def _categorical_columns(self) -> list[str]:
        """The names of the `categorical_features`."""
        chosen, names = self.categorical_features, self._names
        if chosen is None or (isinstance(chosen, str) and chosen == "all"):
            return [] if chosen is None else names
        listed = np.array(chosen if isinstance(chosen, Iterable) else [chosen], object, ndmin=1)
        if len(listed) and all(isinstance(item, (bool, np.bool)) for item in listed):
            if len(listed) != len(names):
                raise ValueError(f"a mask of categorical_features needs {len(names):,} entries")
            return [name for name, is_chosen in zip(names, listed, strict=True) if is_chosen]
        columns = dict(zip(names, names, strict=True)) | dict(enumerate(names))
        for item in listed:
            if item not in columns:
                hint = did_you_mean(item, names)
                raise ValueError(f"categorical_features: no column {item!r}. {hint}")
        return [columns[item] for item in listed]

    def _class_and_arrows(self, name: object, is_weighted: bool) -> tuple[str, ParentNames]:
        """The name of the class, and the structure with its names spelt as the columns are."""
        target = str(name or "class")
        while target in self._names:
            target += "_"
        if is_weighted or (isinstance(self.structure, str) and self.structure == "naive-bayes"):
            return target, naive_bayes(target)
        try:
            given = parents_in(self.structure)
        except BayesError as error:
            choices = did_you_mean(self.structure, [*WEIGHTED, "naive-bayes"])
            is_word = isinstance(self.structure, str) and re.fullmatch(r"[\w -]+", self.structure)
            fault = f"no structure {self.structure!r}. {choices}" if is_word else str(error)
            raise ValueError(fault) from None
        parents = spelt_as(given, [*self._names, target])
        absent = [n for n in parents if n not in self._names and n != OTHERS]
        if name in (None, "") and len(absent) == 1:
            [target] = absent
        if not absent:
            raise ValueError(f"the structure lacks the class, {target!r}")
        if unknown := [n for n in absent if n != target]:
            fault = f"no column for {listing(list(map(repr, unknown)))}; the class is {target!r}"
            raise ValueError(f"{fault}. {did_you_mean(unknown[-1], self._names)}")
        return target, parents

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.input_tags.categorical = tags.input_tags.sparse = True
        return tags


def _not_joined(network: NetworkData, target: str) -> list[str]:
    """A note of the attributes from which no path leads to the class."""
    joined = closure(lambda name: network.parents[name] + network.children[name], [target])
    apart = [repr(name) for name in network.variables if name not in joined]
    return [f"Without effect, since not joined to the class: {listing(apart)}"] if apart else []


def _is_frame(X: Any) -> bool:
    return hasattr(X, "columns")


def _dense(X: Any) -> Any:
    """A sparse matrix or a list of rows as an array in which numbers stay numbers."""
    if hasattr(X, "toarray"):
        if (cells := prod(X.shape)) > MOST_SPARSE_CELLS:
            limit = f"the limit is {MOST_SPARSE_CELLS:,}, so use fewer rows or columns at a time"
            raise ValueError(f"the sparse matrix has {cells:,} cells, zeros included; {limit}")
        return X.toarray()
    has_text = isinstance(X, list) and np.asarray(X).dtype.kind == "U"
    return np.array(X, object) if has_text else X


def _checked_weights(sample_weight: Any, rows: int) -> Table:
    weights = np.asarray(sample_weight, float)
    if weights.shape not in ((rows,), ()):
        raise ValueError(
            f"sample_weight has the shape {weights.shape}, but there are {rows:,} rows"
        )
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise ValueError("each sample_weight is a number, 0 or more, and not all may be zero")
    return np.broadcast_to(weights, rows)
