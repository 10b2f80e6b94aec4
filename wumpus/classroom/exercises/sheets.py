"""Exercises laid out for people: a sheet to hand out, its key, and a page for practice."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from bayes.documents import Block, Paragraph, Prompt, RichText, Section, counted, html_page
from bayes.documents.elements import Element, element
from bayes.pages.front_end import STATIC, joined_scripts
from wumpus.classroom.exercises.exercise import (
    PROBABILITY_RULE,
    UTILITY_RULE,
    Exercise,
    Part,
    labelled,
    rules_of,
)

LINES_A_MARK = 2  # of room to work


class NumberForm(NamedTuple):
    """How a number is typed on the practice page."""

    hint: str  # in the empty field
    advice: str  # for an answer that does not match
    pattern: str
    keyboard: str  # a phone's; those for numbers may have no minus sign


NUMBER_FORMS = {  # by the part's rule
    PROBABILITY_RULE: NumberForm(
        "a decimal",
        "Type a decimal from 0 to 1. For 1/3 or 33.3%, type 0.333.",
        r" *([01]|0?[.,]\d+|1[.,]0+|\d([.,]\d+)?[eE]-\d+) *",
        "decimal",
    ),
    UTILITY_RULE: NumberForm(
        "a decimal",
        "Type a decimal with no units, such as 12.5 or -40.",
        r" *[+\-−]?(\d+[.,]?|\d*[.,]\d+) *",
        "text",
    ),
    "": NumberForm(
        "a whole number", "Type a whole number, such as 12.", r" *\d+([.,]0?)? *", "numeric"
    ),
}


def question_sheets(
    exercises: Sequence[Exercise], title: str, *, paged: bool = False
) -> Iterator[Section]:
    """A sheet for each version.

    On paper that is printed on both sides, each version must have an even number of pages. A
    browser cannot see to that, so `paged` gives each exercise of several versions one page.
    """
    for version, members in _versions(exercises):
        is_paged, total = paged and bool(version), _marks(sum(each.marks for each in members))
        blocks: list[Block] = [
            "Name: " + "_" * 36,
            " ".join([f"{total} in all. Show your working.", *_rules(members)]),
        ]
        for count, exercise in enumerate(members, 1):
            prompts = [
                Prompt(_with_marks(prompt, part), LINES_A_MARK * part.marks, part.is_marked)
                for prompt, part in labelled(exercise.parts)
            ]
            heading, body = _heading(count, exercise, version), [*exercise.given, *prompts]
            blocks.append(Section(heading, body, "page" if is_paged else "whole"))
        if is_paged and len(members) % 2:
            blocks.append(Section(f"Rough work ({version})", [], "page"))
        yield Section(_titled(title, version), blocks)


def answer_keys(exercises: Sequence[Exercise], title: str, seed: int | None) -> Iterator[Section]:
    """A key for each version."""
    for version, members in _versions(exercises):
        blocks: list[Block] = [] if seed is None else [f"Seed {seed}."]
        for count, exercise in enumerate(members, 1):
            solved = [*_answers(exercise, with_marks=True), *exercise.solution]
            blocks.append(Section(_heading(count, exercise, version), solved, "whole"))
        yield Section(_titled(f"{title}: answer key", version), blocks)


def practice_page(exercises: Sequence[Exercise], title: str) -> str:
    """A page that checks each answer. It offers an exercise's solution after a first try."""
    advice = "Work on paper, and check each answer here. The solution is offered after a first try."
    blocks: list[Block] = [" ".join([advice, *_rules(exercises)])]
    for count, exercise in enumerate(exercises, 1):
        asked = [
            RichText(
                prompt, _check(count, prompt, part) if part.is_marked else " (Do this on paper.)"
            )
            for prompt, part in labelled(exercise.parts)
        ]
        solution = Section("Show the solution", [*_answers(exercise), *exercise.solution], "folded")
        body = [*exercise.given, *asked, solution]
        blocks.append(Section(f"{count}. {exercise.title}", body, "whole"))
    static = Path(__file__).with_name("static")
    style = (static / "practice.css").read_text("utf-8")
    script = joined_scripts(STATIC / "storage.js", static / "practice.js")
    return html_page(f"{title}: practice", Section(title, blocks), style=style, script=script)


def _check(count: int, prompt: str, part: Part) -> Element:
    """A field with the range of its right answers; a choice counts by its position."""
    if part.choices:
        right, advice = float(part.choices.index(str(part.answer))), "Choose an answer."
        options = [element("option", "", text, value=at) for at, text in enumerate(part.choices)]
        field = element("select", "", element("option", "", "Choose", value=""), options)
    else:
        right, (hint, advice, pattern, keyboard) = float(part.answer), NUMBER_FORMS[part.rule]
        field = element("input", placeholder=hint, pattern=pattern, inputmode=keyboard)
    margin = part.tolerance or 0.0
    question = f"{count} {prompt} {right}"  # the browser keeps an answer for this question alone
    attributes = {
        "data-least": repr(right - margin),
        "data-most": repr(right + margin),
        "aria-label": prompt,
        "autocomplete": "off",
        "required": "",
        "name": str(crc32(question.encode())),
    }
    field = field._replace(attributes=field.attributes | attributes)
    wrong = "Not quite, or not precise enough." if part.tolerance else "Not quite."
    verdict = element(
        "output",
        data_right="Correct.",
        data_wrong=f"{wrong} Try again, or see the solution below.",
        data_unread=advice,
    )
    return element("span", "check", field, element("button", "", "Check", type="button"), verdict)


def _versions(exercises: Sequence[Exercise]) -> list[tuple[str, list[Exercise]]]:
    """Each version's name and exercises. One on its own needs no name."""
    runs = [(at, list(run)) for at, run in groupby(exercises, lambda exercise: exercise.version)]
    return [(f"version {at}" if len(runs) > 1 else "", run) for at, run in runs]


def _titled(title: str, version: str) -> str:
    return f"{title} ({version})" if version else title


def _heading(count: int, exercise: Exercise, version: str) -> str:
    """It names the version too, since not every browser prints a running head."""
    facts = "; ".join(filter(None, [_marks(exercise.marks), version]))
    return f"{count}. {exercise.title} ({facts})"


def _marks(count: int) -> str:
    return counted(count, "mark")


def _with_marks(prompt: str, part: Part) -> str:
    return RichText(prompt, " ", f"[{_marks(part.marks)}]".replace(" ", "\u00a0"))


def _rules(exercises: Iterable[Exercise]) -> list[str]:
    return rules_of(part for exercise in exercises for part in exercise.parts)


def _answers(exercise: Exercise, *, with_marks: bool = False) -> Iterator[Paragraph]:
    for prompt, part in labelled(exercise.parts):
        answer = RichText(prompt, " ", element("strong", "", part.shown))
        yield Paragraph(_with_marks(answer, part) if with_marks else answer, "answer")
