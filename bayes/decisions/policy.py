"""A decision's policy: the action to take, for each case of what is known by then."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayes.decisions.elimination import ActionValues
from bayes.documents import MOST_ROWS, Block, Printable, Tabular, rows_left_out
from bayes.errors import UnknownState, UnknownVariable
from bayes.model import State, Variable
from bayes.model.factor import LogFactor, aligned

TIE = 1e-12  # actions whose expected utilities differ by less than this share are equally good


class Policy(Printable, Mapping[Any, State]):
    """The best action of a `decision`, for each combination of states of the `variables`.

    The variables are only those that the choice cannot do without. A key is a state, a tuple of
    states, `()` if there are no variables, or a mapping from names to states, which may hold other
    names too. Among equally good actions the first is taken, unless another makes the table
    smaller.

    >>> from bayes.examples import used_piano
    >>> buy = used_piano().solve().policy["Buy"]
    >>> buy.names, buy["bad"], buy[{"Inspect": True, "Report": "good"}]
    (('Report',), False, True)
    """

    def __init__(
        self,
        decision: Variable,
        variables: Sequence[Variable],
        table: NDArray[np.intp],
        possible: NDArray[np.bool_],
    ) -> None:
        self.decision, self.variables = decision, tuple(variables)
        self.table = table
        """The position of the best action, with an axis for each variable."""
        self._possible = possible

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the variables, in the order of a key's states."""
        return tuple(variable.name for variable in self.variables)

    def __getitem__(self, key: object) -> State:
        if isinstance(key, Mapping):
            if missing := [name for name in self.names if name not in key]:
                raise UnknownVariable(f"the policy for {self.decision.name!r} needs {missing[0]!r}")
            key = tuple(key[name] for name in self.names)
        states = key if isinstance(key, tuple) else (key,)
        if len(states) != len(self.variables):
            wanted = f"({', '.join(self.names)})"
            raise UnknownState(f"the policy for {self.decision.name!r} needs {wanted}, not {key!r}")
        at = tuple(map(Variable.index, self.variables, states))
        return self.decision.states[self.table.item(at)]

    def __iter__(self) -> Iterator[Any]:
        cases = product(*(variable.states for variable in self.variables))
        return (case[0] if len(case) == 1 else case for case in cases)

    def __len__(self) -> int:
        return self.table.size

    def rules(self) -> Iterator[tuple[tuple[State, ...], State]]:
        """Each case, as a tuple of states, with its action. Cases found impossible are left out."""
        cases = product(*(variable.states for variable in self.variables))
        for case, at, possible in zip(cases, self.table.flat, self._possible.flat, strict=True):
            if possible:
                yield case, self.decision.states[at]

    def _blocks(self) -> list[Block]:
        return [policy_block(self)]


def policy_block(policy: Policy, most_rows: int = MOST_ROWS) -> str | Tabular:
    """The first rules as a table; or one line, if the action is always the same."""
    title = f"Policy for {policy.decision.name}"
    if not policy.variables:
        return f"{title}: {policy[()]}"
    rows = [[*map(str, case), str(action)] for case, action in islice(policy.rules(), most_rows)]
    header = [*policy.names, policy.decision.name]
    return Tabular(title, header, rows, rules_left_out(policy, most_rows), len(policy.names))


def rules_left_out(policy: Policy, most_rows: int = MOST_ROWS) -> list[str]:
    """A footer that counts the rules past the most that are shown, if there are any."""
    return rows_left_out(int(policy._possible.sum()), most_rows)


def best_policy(values: ActionValues, chronological: Sequence[str]) -> Policy:
    """The policy that takes the best action, and looks at no variable that it can do without.

    `chronological` lists the variables in the order in which they become known.
    """
    utilities, (decision, *variables) = values.utilities.table, values.utilities.variables
    by_name = {variable.name: variable for variable in variables}
    past = list(by_name)  # the axes of `possible`, and those of `optimal` after the first
    possible = _possible_cases(values, past)
    best = utilities.max(axis=0)
    optimal = (utilities >= best - TIE * abs(best)) | ~possible
    needed = []
    for name in filter(by_name.__contains__, chronological):
        axis = past.index(name)
        regardless = optimal.all(axis=1 + axis)
        if regardless.any(axis=0).all():  # in every case, one action is best whatever its state
            optimal, possible = regardless, np.asarray(possible.any(axis=axis))
            past.remove(name)
        else:
            needed.append(name)
    axes = [past.index(name) for name in needed]
    table = np.asarray(optimal.argmax(axis=0)).transpose(axes)
    return Policy(decision, [by_name[name] for name in needed], table, possible.transpose(axes))


def _possible_cases(values: ActionValues, past: list[str]) -> NDArray[np.bool_]:
    """For each combination of the past's states, whether no probability rules it out."""
    possible = np.ones(values.utilities.table.shape[1:], dtype=bool)
    for factor in values.probabilities:
        zero = -np.inf if isinstance(factor, LogFactor) else 0
        if factor.table.min() == zero:
            others = tuple(at for at, name in enumerate(factor.names) if name not in past)
            shared = [name for name in factor.names if name in past]
            possible &= aligned(factor.table.max(axis=others), shared, past) > zero
    return possible
