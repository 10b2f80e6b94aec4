"""Calling a user's function on some cases, each under the time limit, in a process of its own.

That process starts twice as fast because nothing that it imports loads `wumpus.agents`.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

from bayes.errors import did_you_mean
from wumpus.runner.borrowing import BorrowingDetector
from wumpus.runner.failures import AgentFailed, Failure
from wumpus.runner.isolation import IsolatedTask, Supervisor
from wumpus.runner.loading import AgentFile, seed_global_generators
from wumpus.runner.modules import UserModule
from wumpus.runner.programs import AgentProgram
from wumpus.runner.self_report import probability_table
from wumpus.runner.time_limit import TimedCall

Arguments = tuple[object, ...]
Call = tuple[str, Arguments]  # with the function's name


class CallResult(NamedTuple):
    """The dict of numbers that a call returned, or its failure; and what it borrowed."""

    answer: dict[Any, float] | Failure
    borrowed: str = ""

    @property
    def is_late(self) -> bool:
        return isinstance(self.answer, Failure) and self.answer.kind == "timeout"


def call_each(
    program: AgentProgram, cases: Sequence[Call], seconds: float
) -> Generator[CallResult, None, None]:
    """A result for each case, within so many seconds. `AgentFailed` if the file has no function."""
    done = 0
    while done < len(cases):
        task = IsolatedTask(partial(_calls, cases[done:], seconds), program)
        try:
            with closing(iter(task)) as results:
                for result in results:
                    done += 1
                    yield result
        except AgentFailed as error:  # its process is gone, so the rest need another
            if error.failure.at_load and not done:
                raise
            done += 1
            yield CallResult(error.failure)


def _calls(cases: Sequence[Call], seconds: float, supervisor: Supervisor) -> Iterator[CallResult]:
    program, watchdog = supervisor.program, supervisor.watchdog
    assert isinstance(program.code, AgentFile)
    find = supervisor.load(partial(_functions_in, program.code, [name for name, _ in cases]))

    def call(detector: BorrowingDetector, name: str, arguments: Arguments) -> dict[Any, float]:
        function = find(name)
        with detector:
            answer = function(*arguments)
        return probability_table(answer, name)

    for number, case in enumerate(cases):
        seed_global_generators(0)
        detector, timed = BorrowingDetector(), TimedCall(seconds, [number])
        try:
            yield CallResult(watchdog.run(timed, call, detector, *case), detector.found)
        except AgentFailed as error:
            yield CallResult(error.failure, detector.found)


def _functions_in(file: AgentFile, wanted: list[str]) -> Callable[[str], Callable[..., object]]:
    """Run the file, which must define one of these at least. The result finds each by name."""
    seed_global_generators(0)
    names = vars((module := UserModule(file.path, file.folders)).run())
    functions = {name: value for name, value in names.items() if callable(value)}

    def find(name: str) -> Callable[..., object]:
        if name not in functions:
            hint = f". {did_you_mean(name, functions)}" if functions else ""
            raise module.lacks(f"function `{name}`{hint}", name)
        function: Callable[..., object] = functions[name]
        return function

    find(min(wanted, key=lambda name: name not in functions))
    return find
