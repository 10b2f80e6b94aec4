"""Reading a user's Python file or Jupyter notebook, without running it."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from importlib.util import decode_source
from pathlib import Path

from bayes.errors import FormatError
from bayes.files import MEGABYTE, decode, plain_lines, read_bytes
from wumpus.world import WumpusError

MAX_FILE_BYTES = 16 * MEGABYTE
# Editors and browsers add .txt or .json to a name, and Windows does not show it.
CODE_FILE = r".+\.(?:pyw?|ipynb(?:\.json)?|txt)"


class UnknownAgent(WumpusError):
    """A name or a file that gives no agent, or lacks the function that is asked of it."""


UNREADABLE = UnknownAgent, OSError, SyntaxError, ValueError, RecursionError, MemoryError


def is_notebook(path: Path) -> bool:
    return bool(re.search(r"\.ipynb\b", path.name, re.IGNORECASE))


def is_our_package(folder: Path) -> bool:
    """Whether it is `wumpus` or `bayes` as a clone of this project has them."""
    return folder.name in ("wumpus", "bayes") and (folder / "cli" / "__init__.py").exists()


def code_cells(path: Path) -> dict[str, str]:
    """A notebook's code cells, or a file's whole text, under the names that tracebacks show."""
    try:
        content = read_bytes(path, MAX_FILE_BYTES)
        try:
            text = decode_source(content)
        except (SyntaxError, UnicodeError):  # not UTF-8, and it names no other encoding
            text = plain_lines(decode(content, path))
    except FormatError as error:
        raise UnknownAgent(str(error).replace(str(path), path.name)) from None
    if not is_notebook(path):
        return {str(path): text}
    try:
        return {
            f"{path}, cell {number}": "".join(cell["source"])
            for number, cell in enumerate(json.loads(text)["cells"], start=1)
            if cell["cell_type"] == "code"
        }
    except (ValueError, KeyError, TypeError, RecursionError):
        raise UnknownAgent(f"{path.name} is damaged, or is no Jupyter notebook") from None


def source_text(path: Path) -> str:
    return "\n".join(code_cells(path).values())


def parse(code: str, name: str, is_cell: bool) -> list[ast.stmt]:
    """The statements of a file, or of a cell as IPython reads it."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(code, name).body
        except SyntaxError:
            if not is_cell:
                raise
        from IPython.core.inputtransformer2 import TransformerManager  # Python needs none of it

        transformer: Callable[[], TransformerManager] = TransformerManager
        return ast.parse(transformer().transform_cell(code), name).body


def syntax_tree(path: Path) -> ast.Module:
    """All of a file's statements that can be read. Running it reports the rest."""
    statements = []
    with suppress(*UNREADABLE):
        for name, code in code_cells(path).items():
            with suppress(*UNREADABLE):
                statements += parse(code, name, is_notebook(path))
    return ast.Module(statements, [])


def fingerprint(*files: Path) -> str:
    """The same for the same code, whatever its comments, its layout and its files' names."""
    return sha256(ascii(sorted(map(_bare_text, files))).encode()).hexdigest()


def _bare_text(file: Path) -> str:
    """A file's code without its docstring; or its words, if it holds no code."""
    tree = syntax_tree(file)
    code = tree.body if ast.get_docstring(tree) is None else tree.body[1:]
    return str([*map(ast.dump, code)] or file.read_bytes().split())


def imports(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each dotted name that a file imports, after the number of dots before it."""
    for node in ast.walk(syntax_tree(path)):
        if isinstance(node, ast.Import):
            yield from ((0, each.name.split(".")) for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = node.module.split(".") if node.module else []
            yield from ((node.level, [*module, each.name]) for each in node.names)


def imported_neighbours(file: Path, folders: Sequence[Path] = ()) -> set[Path]:
    """The files that a file imports, directly or not, from these folders or else from its own."""
    found, unread = {file}, [file]
    while unread:
        for dots, names in imports(reader := unread.pop()):
            for place in reader.parents[dots - 1 : dots] if dots else folders or [file.parent]:
                for name in [] if is_our_package(place / names[0]) else names:
                    place /= name
                    files = {place.with_suffix(".py"), place / "__init__.py"} - found
                    unread += (new := [each for each in files if each.is_file()])
                    found.update(new)
    return found - {file}
