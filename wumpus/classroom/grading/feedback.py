"""Grades for people to read: a student's feedback, and the class's overview."""

from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from bayes.documents import (
    Block,
    Paragraph,
    RichText,
    Section,
    Tabular,
    Verbatim,
    aligned,
    as_text,
    counted,
    joined,
    with_code,
)
from bayes.documents.elements import element
from wumpus.classroom.grading.grades import MAX_POINTS, Assignment, Finding, Grade, points_text
from wumpus.experiments.reports.flags import flag_notice, shared_ranks
from wumpus.runner.failures import one_line
from wumpus.world import Replay, save_replay

WIDTH = 96
BAND = 10  # points, in the histogram

Students = Sequence[tuple[str, Grade]]  # each name is a link to the student's page


def feedback_text(grade: Grade, replays: bool = False) -> str:
    """One student's feedback, as plain text; with `replays`, each as a line to save."""
    heading = f"{one_line(grade.file_name)}: {_points(grade)}"
    blocks: list[Block] = [f"{heading}. {_reason(grade)}", *_marks(grade)]
    for finding in grade.findings:
        explanation = _explanation(finding)
        if replays and finding.replay:
            how = "Or save this line as replay.json, and run: wumpus play --replay replay.json"
            explanation += [how, Verbatim(_replay_line(finding.replay))]
        blocks.append(Section(finding.title, explanation))
    return as_text(blocks, spaced=True, width=WIDTH)


def feedback_page(assignment: Assignment, grade: Grade) -> Section:
    """The same, with replays to save. It shows no other student's data, and not the seed."""
    about = with_code(f"Assignment `{assignment.name}`, on {assignment.headline}.")
    if grade.file:
        about = RichText(about, " File: ", element("code", "", grade.file_name), ".")
    reason = _reason(grade) if grade.status == "marked" else Paragraph(_reason(grade), "notice")
    blocks: list[Block] = [Paragraph(_points(grade), "large"), reason, about, *_marks(grade)]
    for finding in grade.findings:
        explanation = [*_explanation(finding), *_attachments(finding)]
        blocks.append(Section(finding.title, explanation))
    return Section(f"Feedback for {grade.submission.student}", blocks)


def _points(grade: Grade) -> str:
    return f"{points_text(grade.points)} of {MAX_POINTS} points"


def _reason(grade: Grade) -> str:
    """Why it has those points."""
    if grade.problem:
        return f"Not marked: {grade.problem.rstrip('.')}."
    if grade.borrowed:
        withheld = f"Its {points_text(grade.earned)} points are withheld."
        return f"Flagged: {flag_notice(grade.borrowed)}. {withheld}"
    if grade.points == MAX_POINTS:
        return "That is full marks." if grade.findings else "Every answer is right."
    if grade.errors:
        return f"The costliest cause: {grade.errors[0]}."
    return "No one mistake stands out: the rest went in small amounts."


def _marks(grade: Grade) -> Iterator[Block]:
    if grade.others:
        yield f"{grade.others}."
    rows = [
        [part.name, part.detail, f"{points_text(part.points)} / {points_text(part.max_points)}"]
        for part in grade.parts
    ]
    if rows:
        yield Tabular("", ["part", "result", "points"], rows, align="llr")


def _explanation(finding: Finding) -> list[Block]:
    code = [Verbatim(text) for text in (finding.code, finding.traceback) if text]
    return [finding.text, *code, *finding.boards, finding.table or ""]


def _attachments(finding: Finding) -> Iterator[Block]:
    if finding.replay:
        content = b64encode(_replay_line(finding.replay).encode()).decode()
        file = {"href": f"data:application/json;base64,{content}", "download": "replay.json"}
        yield RichText(
            "To watch the game without your file, ",
            element("a", "", "save its replay", **file),
            with_code(" and run `wumpus play --replay replay.json`."),
        )


def _replay_line(replay: Replay) -> str:
    with TemporaryDirectory() as folder:
        save_replay(replay, file := Path(folder, "replay.json"))
        return file.read_text(encoding="utf-8").replace("\n", "")


def gradescope_results(grade: Grade) -> dict[str, Any]:
    """Gradescope's results.json. Every format is "text", so a message is never taken as HTML."""
    tests = [
        {
            "name": part.name,
            "score": 0 if grade.borrowed else round(part.points, 2),
            "max_score": round(part.max_points, 2),
            "output": part.detail,
        }
        for part in grade.parts
    ]
    formats = dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")
    extra = {"status": grade.status, "errors": grade.errors}
    results = {"score": grade.points, "output": feedback_text(grade, replays=True), **formats}
    return results | {"tests": tests, "extra_data": extra, "stdout_visibility": "hidden"}


def class_text(grades: Sequence[Grade]) -> str:
    """A line for each student, for a terminal."""
    rows = [
        [
            one_line(grade.submission.student),
            "" if grade.pending else points_text(grade.points),
            grade.status,
            one_line("; ".join(filter(None, [", ".join(grade.errors), grade.note]))),
        ]
        for grade in grades
    ]
    return "\n".join([_class_summary(grades), "", *aligned(rows, "lrl", margin="")])


def _class_summary(grades: Sequence[Grade]) -> str:
    counts = Counter(grade.status for grade in grades)
    statuses = ", ".join(f"{count} {status}" for status, count in counts.items())
    text = f"{counted(len(grades), 'student')}: {statuses}."
    if points := _marked_points(grades):
        text += f" Those marked: mean {fmean(points):.1f}, median {median(points):.1f}."
    lost = defaultdict[str, float](float)
    for finding in (each for grade in grades for each in grade.findings if each.error):
        lost[finding.error] += finding.lost
    if any(lost.values()):
        error = max(lost, key=lost.__getitem__)
        students = counted(sum(error in grade.errors for grade in grades), "student")
        text += f" The costliest cause: {error} ({students})."
    return text


def _marked_points(grades: Sequence[Grade]) -> list[float]:
    return [grade.points for grade in grades if grade.status == "marked"]


def overview(
    assignment: Assignment,
    grades: Sequence[Grade],
    pages: Sequence[str],
    passed_over: Sequence[str],
) -> Section:
    """The lecturer's page, which links to each student's."""
    students = []
    for grade, page in zip(grades, pages, strict=True):
        link = element("a", "", grade.submission.student, href=quote(page, errors="replace"))
        students.append((RichText(link), grade))
    blocks: list[Block] = [
        _class_summary(grades),
        f"Marked with the seed {assignment.seed}, on {assignment.headline}. This page has that "
        "seed and names every student, so keep it to yourself.",
        *_histogram(_marked_points(grades)),
        *_to_look_at(students, passed_over),
        *_common_errors(students),
        Section("Grades", [_all_grades(students)]),
        Section("The marking scheme", [assignment.scheme], "whole"),
    ]
    return Section(f"Class overview: {assignment.name}", blocks)


def _histogram(points: Sequence[float]) -> Iterator[Tabular]:
    starts = range(0, MAX_POINTS, BAND)
    counts = Counter(min(int(each // BAND) * BAND, starts[-1]) for each in points)
    ends = [start - 1 for start in starts[1:]] + [MAX_POINTS]
    rows = [[f"{start}–{end}", str(counts[start])] for start, end in zip(starts, ends, strict=True)]
    if counts:
        bars = [counts[start] / max(counts.values()) for start in starts]
        yield Tabular("", ["points", "students"], rows, bars=bars, align="r")


def _to_look_at(students: Students, passed_over: Sequence[str]) -> Iterator[Section]:
    rows, copies = [], defaultdict(list)
    for name, grade in sorted(students, key=lambda each: each[1].status == "marked"):
        withheld = f" (it would earn {points_text(grade.earned)})" if grade.borrowed else ""
        if note := replace(grade, twins=()).note:
            rows.append([name, grade.status, note + withheld])
        elif grade.errors and not grade.points:
            rows.append([name, grade.status, f"no points: {'; '.join(grade.errors)}"])
        if grade.twins:
            copies[grade.fingerprint].append(name)
    blocks: list[Block] = [Tabular("", ["student", "status", "why"], rows)] if rows else []
    blocks += [RichText("Identical work: ", joined(", ", each), ".") for each in copies.values()]
    if passed_over:
        blocks.append(f"Taken to be no student's work: {', '.join(passed_over)}.")
    if blocks:
        yield Section("For you to look at", blocks)


def _common_errors(students: Students) -> Iterator[Section]:
    by_error = defaultdict(list)
    for name, grade in students:
        for error in grade.errors:
            by_error[error].append(name)
    commonest = sorted(by_error.items(), key=lambda each: -len(each[1]))
    if rows := [[error, str(len(names)), joined(", ", names)] for error, names in commonest]:
        table = Tabular("", ["error", "students", "who"], rows, align="lrl")
        yield Section("What the class got wrong", [table])


def _all_grades(students: Students) -> Tabular:
    ranks = shared_ranks([grade.points for _, grade in students])
    rows = [
        [
            name,
            points_text(grade.points),
            str(rank) if grade.status == "marked" else "",
            f"{grade.status}, late" if grade.submission.late else grade.status,
            "; ".join(grade.errors),
        ]
        for (name, grade), rank in zip(students, ranks, strict=True)
    ]
    return Tabular("", ["student", "points", "rank", "status", "errors"], rows, align="lrrl")
