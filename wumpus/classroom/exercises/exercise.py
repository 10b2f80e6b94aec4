"""An exercise: what is given, what is asked, and the worked solution."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from string import ascii_lowercase
from typing import NamedTuple, Self, TypeAlias

from bayes.documents import Block, RichText, as_text, joined, number

Passage: TypeAlias = Sequence[Block]

# Rounding to three significant figures moves a number by up to 0.5%.
RELATIVE_TOLERANCE = 0.006
PROBABILITY_RULE = "Give probabilities as decimals, to three significant figures."
UTILITY_RULE = "Give utilities to one decimal place."


class Part(NamedTuple):
    """One thing that is asked. With neither a tolerance nor choices, only a person can mark it."""

    prompt: str
    answer: float | str
    tolerance: float | None = None
    choices: tuple[str, ...] = ()
    rule: str = ""  # how to write the answer
    marks: int = 1  # on paper

    @classmethod
    def probability(cls, prompt: str, answer: float, marks: int = 2) -> Self:
        """A part whose answer is right if it is right to three significant figures."""
        tolerance = float(f"{answer * RELATIVE_TOLERANCE:.2g}")
        return cls(prompt, answer, tolerance, rule=PROBABILITY_RULE, marks=marks)

    @property
    def is_marked(self) -> bool:
        """Whether a machine can mark it."""
        return self.tolerance is not None or bool(self.choices)

    @property
    def shown(self) -> str:
        """The answer as the key gives it."""
        if isinstance(self.answer, float):
            places = "#.3g" if self.rule == PROBABILITY_RULE else ".1f"
            return format(self.answer * (1 + 1e-12), places)  # a half is rounded up
        return str(self.answer) if self.is_marked else "See below."


class Exercise(NamedTuple):
    """A question with its solution."""

    title: str
    given: Passage
    parts: Sequence[Part]
    solution: Passage
    data: Mapping[str, object]  # the question for a program to read
    shape: Hashable  # the same for two exercises that differ in their numbers alone
    work: int  # a count of the steps, to compare with others of its kind
    kind: str = ""
    version: int = 1  # which student's sheet it is on

    @property
    def marks(self) -> int:
        """What all of its parts are worth."""
        return sum(part.marks for part in self.parts)

    @property
    def answer(self) -> float | str | list[float | str]:
        """The answer to the part that a machine can mark, or a list if there are several."""
        answers = [part.answer for part in self.parts if part.is_marked]
        return answers if len(answers) > 1 else answers[0]

    @property
    def question(self) -> str:
        """The question as plain text, with each figure in words."""
        prompts = [prompt for prompt, _ in labelled(self.parts)]
        return as_text([*self.given, *prompts, *rules_of(self.parts)])


def labelled(parts: Sequence[Part]) -> list[tuple[str, Part]]:
    """Each part after its prompt, which starts with a letter if there are several."""
    return [
        (RichText(f"({letter}) " if len(parts) > 1 else "", part.prompt), part)
        for letter, part in zip(ascii_lowercase, parts, strict=False)
    ]


def rules_of(parts: Iterable[Part]) -> list[str]:
    """How to write the answers, with each rule once."""
    return list(dict.fromkeys(part.rule for part in parts if part.rule))


def is_informative(answer: float, guesses: Iterable[float]) -> bool:
    """Whether a probability is clear of 0, of 1, and of all that a student could guess."""
    margin = 5 * RELATIVE_TOLERANCE * answer
    return 1e-4 < answer < 0.97 and all(abs(answer - guess) > margin for guess in guesses)


def written_out(sign: str, terms: Sequence[float], result: float) -> str:
    """A sum or a product with its result, as in 0.1 + 0.2 = 0.3."""
    steps = [joined(f" {sign} ", map(number, terms))] if len(terms) > 1 else []
    return joined(" = ", [*steps, number(result)])
