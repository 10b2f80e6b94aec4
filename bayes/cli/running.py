"""Running a command line so that whatever goes wrong ends in a short message and an exit code."""

import codecs
import errno
import io
import os
import re
import stat
import sys
import warnings
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cyclopts import App, CycloptsError, MissingArgumentError
from cyclopts.help import DefaultFormatter, HelpPanel

from bayes.files import protecting
from bayes.signs import ASCII_SIGNS

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions

FAILED, MISUSED, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


class RewrappedHelp(DefaultFormatter):
    """The panels of --help, without the docstrings' line breaks or a flag's "default: False"."""

    def __call__(self, console: "Console", options: "ConsoleOptions", panel: HelpPanel) -> None:
        for entry in panel.entries:
            text = entry.description.primary_renderable
            text.plain = " ".join(text.plain.split())
        entries = [e.copy(default=None) if e.default == "False" else e for e in panel.entries]
        super().__call__(console, options, panel.copy(entries=entries))


def version() -> str:
    """The distribution's version, looked up only when it is asked for."""
    from importlib import metadata

    return metadata.version("wumpus-bayes")


def run(app: App, arguments: Sequence[str] | None, expected: tuple[type[Exception], ...]) -> int:
    """The exit code of a command. An `expected` error, or an OSError, is shown as one message."""
    app.help_formatter = RewrappedHelp()
    codecs.register_error("ascii-signs", _in_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="ascii-signs")  # on Windows, a pipe or a file is not UTF-8
    warnings.formatwarning = lambda message, *_: f"{app.name[0]}: warning: {message}\n"
    warnings.filterwarnings("ignore", ".*The column .* is not used")  # the notes say so already
    try:
        with protecting(_files_named_twice(sys.argv[1:] if arguments is None else arguments)):
            code = app(
                arguments, print_error=False, exit_on_error=False, result_action="return_value"
            )
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except MissingArgumentError as error:
        return _fail(app, _with_its_help(error), MISUSED)
    except CycloptsError as error:
        return _fail(app, error, MISUSED)
    except OSError as error:
        is_closed, place = _is_closed_pipe(error), error.filename
        if is_closed or (error.errno == errno.ENOSPC and place is None and _stdout_is_full()):
            os.dup2(
                os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno()
            )  # or the last flush fails
            place = "standard output"
        if is_closed:  # the reader, such as `head`, has seen enough
            return PIPE_CLOSED
        return _fail(app, f"{place}: {error.strerror}" if place else error, FAILED)
    except MemoryError:
        return _fail(app, "out of memory", FAILED)
    except expected as error:
        return _fail(app, error, FAILED)
    return code if isinstance(code, int) else 0


def _files_named_twice(arguments: Sequence[str]) -> list[Path]:
    """The files that two arguments name. If one is an output, the other is an input yet unread."""
    files = defaultdict(list)
    for argument in arguments:  # a name may stand as in --output=NAME, -oNAME or NAME:Agent
        value = re.sub(r"^--[\w-]+=|^-\w=?", "", argument)
        for path in map(Path, (value, value.rpartition(":")[0])):
            with suppress(OSError, ValueError):  # most arguments name no file
                files[(found := path.stat()).st_dev, found.st_ino].append(path)
    return [paths[0] for paths in files.values() if len(paths) > 1]


def _stdout_is_full() -> bool:
    try:
        print(flush=True)
    except OSError:
        return True
    return False


def _with_its_help(error: MissingArgumentError) -> str:
    """The parser names the missing argument. Its help says what to give there."""
    assert error.argument is not None and error.app is not None
    name = error.argument.name
    described = error.app.assemble_argument_collection(parse_docstring=True)
    meanings = [each.parameter.help or "" for each in described if each.name == name]
    return f"{error}\n  {name}: {' '.join(meanings[0].split())}" if any(meanings) else str(error)


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    """What to print for characters that the encoding lacks: a sign's ASCII form, or an escape."""
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(ASCII_SIGNS)
    return text.encode("ascii", "backslashreplace").decode(), error.end


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument."""
    if error.errno == errno.EINVAL and error.filename is None:
        return stat.S_ISFIFO(os.fstat(1).st_mode)
    return isinstance(error, BrokenPipeError)


def _fail(app: App, message: object, code: int) -> int:
    print(f"{app.name[0]}: {message}", file=sys.stderr)
    return code
