"""One student's work: the files in it that may be the answer, and trying each of them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from wumpus.classroom.submissions.archives import (
    CLUTTER,
    STUDENT_LIMIT,
    BadArchive,
    is_archive,
    unpacked,
)
from wumpus.classroom.submissions.downloads import located, opened, runnable
from wumpus.runner.failures import AgentFailed, Failure, one_line
from wumpus.runner.loading import AgentFile
from wumpus.runner.source import (
    CODE_FILE,
    UNREADABLE,
    UnknownAgent,
    fingerprint,
    is_notebook,
    is_our_package,
    parse,
    source_text,
)

T = TypeVar("T")

STARTERS = Path(__file__).parents[1] / "starters"
STARTER_AGENT_IN_A_CLONE = Path(__file__).parents[3] / "examples" / "starter.py"
MAYBE_PROSE = ".txt", ""  # a file with such an ending is no fault if it holds no code
UCI_ENTRY = "MyAI.py"
UCI_SHELL = {"Agent.py", "Main.py", "ManualAI.py", "RandomAI.py", "World.py"}
MOST_FILES, MOST_ARCHIVES, MOST_CANDIDATES, MOST_NAMED = 5000, 5, 8, 5  # for one student


class Wanted(NamedTuple):
    """What a submission must hold."""

    description: str
    pattern: str  # a regular expression, which the text of every candidate has
    starter: str  # the name under which students get `starters/NAME.txt`
    other_stems: tuple[str, ...] = ()  # usual names besides the starter's
    files: str = rf"{CODE_FILE}|[^.]+"  # a regular expression for the names of files to read
    file_kind: str = "Python file or notebook"
    function: str = ""  # its name, which a student may have misspelt

    @classmethod
    def functions(cls, names: list[str], starter: str) -> "Wanted":
        """Any of these functions, whether defined, assigned, renamed or taken from us."""
        name = rf"({'|'.join(names)})\b"
        pattern = rf"\b(def|as)\s+{name}|^{name}\s*[:=]|^from (wumpus|bayes)\b.*\b{name}"
        return cls(f"function `{names[0]}`", pattern, starter, function=names[0])

    @property
    def is_code(self) -> bool:
        return self.starter.endswith(".py")

    @property
    def stems(self) -> tuple[str, ...]:
        return Path(self.starter).stem, *self.other_stems

    @property
    def starter_file(self) -> Path:
        packaged = STARTERS / f"{self.starter}.txt"
        return packaged if packaged.exists() or self != AN_AGENT else STARTER_AGENT_IN_A_CLONE


AN_AGENT = Wanted(
    "class with a method `act`",
    r"\bdef\s+(act|getAction|Process|PyAgent_Process)\b"
    r"|^class\s+\w+\s*\((?!\)|[\w., ]*(object|Enum|Tuple|Exception|Error|TestCase|ABC)\b)",
    "agent.py",
    ("myai", "pyagent"),
    function="act",
)


class Candidate(NamedTuple):
    """A file that may be the answer."""

    path: Path  # as it was handed in; it may lead through archives
    name: str  # what its student calls it
    code: AgentFile

    def with_class(self, class_name: str) -> "Candidate":
        code = replace(self.code, class_name=class_name)
        return Candidate(self.path, f"{self.name}:{class_name}", code)


@dataclass(frozen=True)
class Submission:
    """One student's work: its candidates, the likeliest first, or else why there is none."""

    student: str
    path: Path  # what was handed in
    candidates: tuple[Candidate, ...] = ()
    problem: str = ""
    id: str = ""  # in a download
    late: bool = False

    def attempts(
        self, attempt: Callable[[Candidate], T]
    ) -> Iterator[tuple[Candidate, T | Failure]]:
        """Try each candidate, up to the limit. Each of several agents in a file is one."""
        waiting, tried = list(self.candidates), 0
        while waiting and tried < MOST_CANDIDATES:
            candidate = waiting.pop(0)
            try:
                result: T | Failure = attempt(candidate)
            except AgentFailed as error:
                result = error.failure
            if isinstance(result, Failure) and result.choices:
                waiting[:0] = map(candidate.with_class, result.choices)
            else:
                tried += 1
                yield candidate, result


def entries_of(container: Path) -> list[Path]:
    """What is in a folder or an archive, without clutter, environments and our own files."""
    paths = sorted(opened(container).iterdir())
    shell = UCI_SHELL if any(path.name == UCI_ENTRY for path in paths) else ()
    return [
        container / path.name
        for path in paths
        if not (CLUTTER.fullmatch(path.name) or path.name in shell or is_our_package(path))
        and not (path / "pyvenv.cfg").exists()
        and not ((path / "grades.csv").exists() and (path / "feedback").exists())
    ]


def search(student: str, handed_in: list[Path], wanted: Wanted) -> Submission:
    """The candidates in what a student handed in. An untouched starter is none."""
    problems: list[str] = []
    try:
        files = list(islice(_files(handed_in, problems), MOST_FILES + 1))
        if len(files) > MOST_FILES:
            problems, files = [f"it holds more than the limit of {MOST_FILES:,} files"], []
        named = [_candidate(file, handed_in) for file in files]
        read = [
            each for each in named if re.fullmatch(wanted.files, each.code.path.name, re.IGNORECASE)
        ]
        candidates = [each for each in read if _may_be_the_answer(each, wanted, problems)]
    except OSError as error:
        return Submission(student, handed_in[0], problem=f"it cannot be read: {error.strerror}")
    if not candidates:
        problem = problems[0] if problems else _why_none(named, read, wanted)
        return Submission(student, handed_in[0], problem=one_line(problem))
    candidates.sort(key=lambda c: (c.code.path.stem.lower() not in wanted.stems, len(c.path.parts)))
    return Submission(student, handed_in[0], tuple(candidates))


def _files(paths: list[Path], problems: list[str]) -> Iterator[Path]:
    """The files at or under some paths. Links below them are not followed."""
    waiting, archives = list(paths), 0
    for path in waiting:
        is_folder = (real := located(path)).is_dir()
        if not is_folder:
            yield path
        try:
            if is_archive(real) and (archives := archives + 1) <= MOST_ARCHIVES:
                is_folder = bool(unpacked(real, STUDENT_LIMIT))
        except BadArchive as error:
            problems.append(str(error))
        if is_folder:
            waiting += (each for each in entries_of(path) if not located(each).is_symlink())


def _candidate(path: Path, handed_in: list[Path]) -> Candidate:
    real = runnable(path)
    if path in handed_in:
        return Candidate(path, real.name, AgentFile.at(real, path))
    within = next(path.relative_to(top) for top in handed_in if path.is_relative_to(top))
    return Candidate(path, within.as_posix(), AgentFile.at(real, within))


def _may_be_the_answer(candidate: Candidate, wanted: Wanted, problems: list[str]) -> bool:
    file = candidate.code.path
    try:
        text = source_text(file)
    except UnknownAgent as error:
        problems += [] if file.suffix.lower() in MAYBE_PROSE else [str(error)]
        return False
    if not re.search(wanted.pattern, text, re.MULTILINE):
        return False
    if is_starter := fingerprint(file) == fingerprint(wanted.starter_file):
        problems.append(f"{candidate.name} is the starter file, unchanged")
    return not is_starter


def _why_none(files: list[Candidate], read: list[Candidate], wanted: Wanted) -> str:
    read = [each for each in read if each.code.path.suffix.lower() not in MAYBE_PROSE]
    if code := [each.name for each in read]:
        try:
            text = source_text(read[0].code.path)
            parse(text, code[0], is_notebook(read[0].code.path))
        except UNREADABLE as error:
            return f"{code[0]} does not run: {Failure.of(error).message}"
        have = "has" if len(code) == 1 else "have"
        near = get_close_matches(wanted.function, re.findall(r"\bdef\s+(\w+)", text), 1)
        only = f", only `{near[0]}`" if near else ""
        return f"{', '.join(code[:MOST_NAMED])} {have} no {wanted.description}{only}"
    if files:
        names = ", ".join(each.code.path.name for each in files[:MOST_NAMED])
        return f"there is no {wanted.file_kind}, only {names}"
    return "the folder is empty"
