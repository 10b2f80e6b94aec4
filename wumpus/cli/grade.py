"""`wumpus grade`."""

import json
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from bayes.cli.running import FAILED, INTERRUPTED
from bayes.files import check_writable, write_text
from wumpus.classroom.grading.assignments import ASSIGNMENTS, assignment_named, wanted_for
from wumpus.cli.options import USUAL_WORLD, WorldOptions
from wumpus.world import InvalidSetting

if TYPE_CHECKING:
    from wumpus.classroom.grading.grades import AssignmentOptions

ASSIGNMENT_HELP = "; ".join(f"{name}: {what}" for name, what in ASSIGNMENTS.items()) + "."


@Parameter(name="*", group="Marking", negative=())
@dataclass(frozen=True)
class MarkingOptions:
    """How the work is marked.

    Parameters
    ----------
    seed
        Chooses the cases or the caves. Unless given, it is 0 for your own work, and a long,
        secret one for a class or for Gradescope.
    time_limit
        Seconds for one call of a function, or one move of an agent.
    episodes
        How many caves each agent plays.
    belief_points
        How many of an agent's 100 points go to its own pit probabilities. Unless given,
        30, or none with noise or a hidden size.
    jobs
        How many students are marked at a time; unless given, one for each core.
    """

    seed: int | None = None
    time_limit: float = 2.0
    episodes: int = 1000
    belief_points: float | None = None
    jobs: int | None = None


USUAL_MARKING = MarkingOptions()


def grade(
    submissions: Annotated[Path | None, Parameter(name="SUBMISSIONS")] = None,
    /,
    *,
    assignment: Annotated[str, Parameter(help=ASSIGNMENT_HELP)],
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    handout: Annotated[bool, Parameter(negative="")] = False,
    runtime: str | None = None,
    single: Annotated[bool, Parameter(negative="")] = False,
    gradescope: Path | None = None,
    force: Annotated[bool, Parameter(negative="")] = False,
    marking: MarkingOptions = USUAL_MARKING,
    world: WorldOptions = USUAL_WORLD,
) -> int:
    """Mark a class's work, or your own. Submissions run as ordinary code, with no sandbox.

    Parameters
    ----------
    submissions
        A class's folder, a download from Moodle, Canvas or Gradescope, or one file.
    output
        The folder for grades.csv, overview.html and feedback/STUDENT.html.
    handout
        Mark nothing, and write the assignment's handout, starter file and lab to that folder.
    runtime
        The address of a copy of Pyodide and the editor for the lab; by default, the public ones.
    single
        The folder or archive is one student's, and not a class.
    gradescope
        Mark one student's work, and write Gradescope's results.json to this file.
    force
        Replace files that exist.
    """
    from wumpus.classroom.grading import feedback, pages
    from wumpus.classroom.grading.whole_class import mark_all, secret_seed, stop_notice
    from wumpus.classroom.submissions.finding import read_submissions
    from wumpus.experiments.reports.terminal import progress_bar
    from wumpus.runner.programs import check_time_limit

    check_time_limit(marking.time_limit)
    if handout == (submissions is not None):
        raise InvalidSetting("name either the submissions to mark, or --handout")
    if handout:  # it is public, so it must not tell the seed of the real grades
        marking = replace(marking, seed=USUAL_MARKING.seed)
    elif runtime:
        raise InvalidSetting("--runtime is for the lab that --handout writes")
    options = _options(assignment, marking, world)
    if submissions is None:
        from wumpus.classroom.labs.page import lab_page

        task, flags = assignment_named(assignment, options), _student_flags(marking, world)
        lab = lab_page(task, options, marking.time_limit, runtime)
        written = pages.save_handout(output or Path(), task, flags, marking.time_limit, lab, force)
        print("Wrote {}, {} and {}.".format(*written))
        return 0

    wanted = wanted_for(assignment)
    found, passed_over = read_submissions(submissions, wanted, single or bool(gradescope))
    # Students practise on the cases of seed 0, so real marks must not come from those.
    if chooses_seed := marking.seed is None and bool(gradescope or found[1:] or found[0].id):
        options = options._replace(seed=secret_seed(found))
    task = assignment_named(assignment, options)
    if output:
        pages.prepare_grades(output, found, force)
    if gradescope:
        if gradescope.suffix.lower() != ".json":
            raise InvalidSetting(
                f"--gradescope names a file such as results.json, not {gradescope}"
            )
        check_writable(gradescope, overwrite=force)
    with progress_bar() as progress:
        grades, stop = mark_all(task, found, marking.time_limit, marking.jobs, progress)
    try:
        if gradescope:
            write_text(
                gradescope, json.dumps(feedback.gradescope_results(grades[0]), indent=1) + "\n"
            )
        if output:
            pages.save_grades(output, task, grades, passed_over)
    finally:  # a file that cannot be written must not cost the marks
        print(
            feedback.feedback_text(grades[0]) if len(grades) == 1 else feedback.class_text(grades)
        )
    print(f"\nAssignment {task.name}, on {task.headline}.")
    if chooses_seed:
        print(f"To mark late work on the same cases, add --seed {task.seed}. Keep that secret.")
    if passed_over:
        print(f"Taken to be no student's work: {', '.join(passed_over)}.")
    if output:
        print(f"Wrote {pages.GRADES}, {pages.OVERVIEW} and {pages.FEEDBACK}/ in {output}.")
    elif len(grades) > 1:
        print("Add -o FOLDER for grades.csv and the feedback, or --single if this is all yours.")
    if stop.error:
        print(f"wumpus: {stop_notice(stop)}. Only the finished grades count.", file=sys.stderr)
    return FAILED if stop.fault else INTERRUPTED if stop.error else 0


def _options(name: str, marking: MarkingOptions, world: WorldOptions) -> "AssignmentOptions":
    from wumpus.classroom.grading.grades import AssignmentOptions
    from wumpus.experiments.setting import Setting

    flags = _student_flags(replace(marking, time_limit=USUAL_MARKING.time_limit), world)
    if flags and name in ASSIGNMENTS.keys() - {"agent"}:
        raise InvalidSetting(f"{flags.split()[0]} goes only with --assignment agent")
    setting = Setting(world.to_rules(), world.to_size(), world.assumed_prior)
    return AssignmentOptions(marking.seed or 0, setting, marking.episodes, marking.belief_points)


def _student_flags(marking: MarkingOptions, world: WorldOptions) -> str:
    """The flags with which a student marks as the lecturer does. The seed stays the lecturer's."""
    from wumpus.experiments.commands import quoted

    usual = vars(USUAL_MARKING) | vars(USUAL_WORLD)
    given = vars(replace(marking, seed=USUAL_MARKING.seed, jobs=None)) | vars(world)
    return " ".join(
        f"--{name.replace('_', '-')} {quoted(str(value).removesuffix('.0'))}"
        for name, value in given.items()
        if value != usual[name]
    )
