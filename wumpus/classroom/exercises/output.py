"""Exercises as files: a sheet and its key, a page for practice, a Moodle bank, or JSON."""

import json
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from bayes.documents import as_text, html_page
from bayes.documents.latex import latex_document
from bayes.files import check_writable, write_text
from wumpus.classroom.exercises.exercise import Exercise
from wumpus.classroom.exercises.moodle import question_bank
from wumpus.classroom.exercises.sheets import answer_keys, practice_page, question_sheets
from wumpus.world import InvalidSetting

TITLE = "Reasoning under uncertainty"
SUFFIXES = (".html", ".tex", ".xml", ".json")


def output_paths(
    path: str | PathLike[str], *, force: bool = False, practice: bool = False
) -> list[Path]:
    """The file and, for a sheet, its key beside it. Each must be free to be written."""
    file = Path(path)
    suffix = file.suffix.lower()
    if suffix not in SUFFIXES:
        raise InvalidSetting(
            f"{file}: exercises are written as .html, .tex, .xml (Moodle) or .json"
        )
    if practice and suffix != ".html":
        raise InvalidSetting(
            f"{file}: a practice sheet checks answers in a browser, so it is .html"
        )
    has_key = suffix in (".html", ".tex") and not practice
    paths = [file, file.with_stem(f"{file.stem}-key")] if has_key else [file]
    for each in paths:
        check_writable(each, overwrite=force)
    return paths


def write_exercises(
    exercises: Sequence[Exercise],
    path: str | PathLike[str],
    *,
    title: str = TITLE,
    seed: int | None = None,
    force: bool = False,
    practice: bool = False,
) -> list[Path]:
    """Write the format that the suffix names, and give the files. Only a key shows the seed.

    In JSON, an exercise's `answer` lists the answers to the parts that a machine can mark. For
    `query` and `pits` it is one probability, unrounded. States are text, and `network` is BIF.
    Each kind has these further fields:

    joint          `variables`; `worlds`, each its states and then its probability; `either`,
                   `target`, `evidence`
    bayes-rule     `prior`, `hit_rate`, `false_alarm_rate`, `positive`
    decision       as bayes-rule; `utilities`, for each action with the cause and without
    information    as decision, without `positive`
    pits           `size`, `prior`, `square`; `breezes`, each [x, y, felt]
    factorisation  `network`, of which only the graph and the numbers of states mean anything
    reordering     as factorisation; `order`
    d-separation   `network`; `claims`, each [x, y, [given, ...]]
    query          `network`; `target` and `evidence`, each {name: state}
    elimination    as query; `order`; `rows`, the states of the entry that each step asks for
    sampling       as query; `order`; `random_numbers`, a list for each sample; `exact`
    weight         as query; `samples`; `exact`
    gibbs          as query; `state`, of every variable; `random_number`
    counts         `network`, for its graph; `counts`, each [{name: state}, count]; the entries
                   asked for: `root`, and `target` given `evidence`
    filtering      `prior`, at step 0; `transition` and `sensor`, with True first and a row for
                   each state; `seen`
    smoothing      as filtering
    viterbi        as filtering, but `prior` is at step 1
    particles      as filtering; `particles`; the random numbers for `moving` and `resampling`
    """
    paths = output_paths(path, force=force, practice=practice)
    suffix = paths[0].suffix.lower()
    if suffix == ".json":
        texts = [json.dumps(list(map(_record, exercises)), indent=1, ensure_ascii=False) + "\n"]
    elif suffix == ".xml":
        texts = [question_bank(exercises, title)]
    elif practice:
        texts = [practice_page(exercises, title)]
    elif suffix == ".tex":
        sheets, keys = question_sheets(exercises, title), answer_keys(exercises, title, seed)
        texts = [latex_document(*sheets), latex_document(*keys)]
    else:
        texts = [
            html_page(f"{title}: exercises", *question_sheets(exercises, title, paged=True)),
            html_page(f"{title}: answer key", *answer_keys(exercises, title, seed)),
        ]
    for file, text in zip(paths, texts, strict=True):
        write_text(file, text)
    return paths


def _record(exercise: Exercise) -> dict[str, object]:
    fields = ("prompt", "answer", "tolerance", "choices", "marks")
    return {
        "kind": exercise.kind,
        "version": exercise.version,
        "question": exercise.question,
        "solution": as_text(exercise.solution),
        "answer": exercise.answer,
        "parts": [{name: getattr(part, name) for name in fields} for part in exercise.parts],
        **exercise.data,
    }
