"""The files that grading writes: grades.csv, the pages, and an assignment's handout."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from bayes.documents import Section, html_page
from bayes.files import check_writable, portable_name, write_text
from wumpus.classroom.grading.feedback import feedback_page, overview
from wumpus.classroom.grading.grades import MAX_POINTS, Assignment, Grade
from wumpus.classroom.grading.handouts import handout
from wumpus.classroom.submissions.candidates import Submission
from wumpus.experiments.statistics.result_store import int_if_whole, write_csv
from wumpus.experiments.statistics.results import CsvRow
from wumpus.world import InvalidSetting

GRADES, OVERVIEW, FEEDBACK, HANDOUT = "grades.csv", "overview.html", "feedback", "handout.html"
LAB = "lab.html"
# The start of a name that would be hidden, or that Windows would take for a device.
UNSAFE_START = re.compile(r"^[. ]|^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))", re.IGNORECASE)
LONGEST_NAME = 60  # characters of a page's name


def page_names(submissions: Sequence[Submission]) -> list[str]:
    """Each student's page, under a name that every file system takes and tells from the others."""
    names, used = [], set()
    for submission in submissions:
        name = stem = UNSAFE_START.sub("_", portable_name(submission.student))[:LONGEST_NAME]
        count = 1
        while name.casefold() in used:
            name = f"{stem}-{(count := count + 1)}"
        used.add(name.casefold())
        names.append(f"{FEEDBACK}/{name}.html")
    return names


def prepare(folder: Path, names: Sequence[str], force: bool) -> None:
    """Make the folder, and refuse before any work a file that would be lost."""
    if folder.exists() and not folder.is_dir():
        raise InvalidSetting(f"{folder} is a file; -o names a folder")
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        check_writable(folder / name, overwrite=force)


def prepare_grades(folder: Path, submissions: Sequence[Submission], force: bool) -> None:
    """The same for a class. Even by force, other students' grades are not replaced."""
    pages = page_names(submissions)
    theirs = {Path(page).name.casefold() for page in pages}
    others = sorted(p for p in folder.glob(f"{FEEDBACK}/*.html") if p.name.casefold() not in theirs)
    if others and (folder / GRADES).exists():
        raise InvalidSetting(
            f"{folder} has grades for students who are not in this class, such as "
            f"{others[0].stem}; name a new folder with -o, so that theirs are kept"
        )
    prepare(folder, [GRADES, OVERVIEW, *pages], force)


def save_grades(
    folder: Path, assignment: Assignment, grades: Sequence[Grade], passed_over: Sequence[str]
) -> None:
    """Write grades.csv, a page for each student, and the overview."""
    pages = page_names([grade.submission for grade in grades])
    write_csv(_csv_rows(grades, pages), folder / GRADES)
    for grade, page in zip(grades, pages, strict=True):
        _save_page(folder / page, feedback_page(assignment, grade))
    _save_page(folder / OVERVIEW, overview(assignment, grades, pages, passed_over))


def _csv_rows(grades: Sequence[Grade], pages: Sequence[str]) -> Iterator[CsvRow]:
    """A row for each student, with the same columns in all."""
    parts = dict.fromkeys(part.name for grade in grades for part in grade.parts)
    figures = dict.fromkeys(name for grade in grades for name, _ in grade.figures)
    for grade, page in zip(grades, pages, strict=True):
        submission = grade.submission
        yield {
            "student": submission.student,
            "points": "" if grade.pending else int_if_whole(grade.points),
            "max_points": MAX_POINTS,
            "status": grade.status,
            "errors": "; ".join(grade.errors),
            "note": grade.note,
            "earned": "" if grade.pending else int_if_whole(grade.earned),
            "id": submission.id,
            "late": "late" if submission.late else "",
            "file": (grade.file or submission).path.as_posix(),
            "feedback": page,
            **(parts | {part.name: round(part.points, 1) for part in grade.parts}),
            **(figures | {name: round(value, 3) for name, value in grade.figures}),
        }


def save_handout(
    folder: Path, assignment: Assignment, flags: str, time_limit: float, lab: str, force: bool
) -> list[Path]:
    """Write what the students are given. `flags` are those with which they check their work."""
    name = assignment.wanted.starter
    prepare(folder, [HANDOUT, name, LAB], force)
    starter = assignment.wanted.starter_file.read_text(encoding="utf-8")
    command = f"wumpus grade {name} --assignment {assignment.name} {flags}".strip()
    _save_page(folder / HANDOUT, handout(assignment, command, time_limit))
    write_text(folder / name, starter)
    write_text(folder / LAB, lab)
    return [folder / HANDOUT, folder / name, folder / LAB]


def _save_page(path: Path, page: Section) -> None:
    write_text(path, html_page(page.title, page))
