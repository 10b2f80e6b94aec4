"""Running a user's file or notebook as its author ran it. Each needs a process of its own."""

import __future__

import ast
import linecache
import os
import sys
import traceback
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from wumpus.runner.source import (
    UnknownAgent,
    code_cells,
    imported_neighbours,
    imports,
    is_notebook,
    is_our_package,
    parse,
    source_text,
    syntax_tree,
)

MODULE_NAME = "wumpus_user_agent"
DEFINITIONS = ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom


class UserModule:
    """A user's file, run afresh on demand. `folders` are its own, and those above in its work."""

    def __init__(self, path: Path, folders: Sequence[Path]) -> None:
        self.path, self.errors = path, list[tuple[str, BaseException]]()  # each with its code
        self._cells = code_cells(path)
        for name, code in self._cells.items():
            linecache.cache[name] = len(code), None, code.splitlines(keepends=True), name
        if not is_notebook(path):
            self._code = compile(self._cells[str(path)], path, "exec", dont_inherit=True)
        files = [path, *imported_neighbours(path, folders)]
        os.chdir(_working_folder(folders, files))
        first = [path.parent, *(each.parent for each in folders if is_package(each))]
        sys.path[:] = dict.fromkeys([*map(str, first), *sys.path, *map(str, folders)])
        for name in {names[0] for file in files for dots, names in imports(file) if not dots}:
            spec = PathFinder.find_spec(name, [*map(str, first)])
            if spec and spec.origin not in (None, str(path)):
                _hide_loaded_module(spec)
        self._package = _enter_package(path)

    def run(self, module_name: str = MODULE_NAME) -> ModuleType:
        """A new module, in which the file has been run."""
        module = sys.modules[module_name] = ModuleType(module_name)
        module.__file__, module.__package__ = str(self.path), self._package
        if is_notebook(self.path):
            shell = NotebookShell(module, self.errors)
            for name, code in self._cells.items():
                shell.run_cell(code, name)
            return module
        try:
            exec(self._code, vars(module))
        except (Exception, SystemExit) as error:
            if not (isinstance(error, SystemExit | EOFError) or self._is_after_definitions(error)):
                raise
            self.errors.append((self._cells[str(self.path)], error))
        return module

    def _is_after_definitions(self, error: BaseException) -> bool:
        """Whether it came at the end of the file, where an author only tries things out."""
        _, (_, line), *_ = traceback.walk_tb(error.__traceback__)
        nodes = [each for each in syntax_tree(self.path).body if isinstance(each, DEFINITIONS)]
        return bool(nodes) and (nodes[-1].end_lineno or line) < line

    def lacks(self, what: str, word: str) -> BaseException:
        """The error for something that is not defined: that of any code which has the word."""
        causes = (error for code, error in reversed(self.errors) if word in code)
        return next(causes, UnknownAgent(f"{self.path.name} has no {what}"))


def is_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()


def _working_folder(folders: Sequence[Path], files: Sequence[Path]) -> Path:
    """Its own folder, unless the data files that the code names lie in one above."""
    nodes = (node for file in files if folders[1:] for node in ast.walk(syntax_tree(file)))
    texts = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    return max(
        folders,
        key=lambda folder: sum(os.access(folder / t, os.F_OK) for t in texts if t.isprintable()),
    )


def _hide_loaded_module(spec: ModuleSpec) -> None:
    """Put a user's module in the place of one that we have loaded, such as `bayes` or `queue`.

    Names that it lacks still come from the hidden one, which libraries may rely on.
    """
    hidden = sys.modules.get(spec.name)
    origin = hidden and hidden.__spec__ and hidden.__spec__.origin
    ours = is_our_package(Path(str(spec.origin)).parent)
    if hidden is None or ours or origin in ("built-in", "frozen", spec.origin):
        return
    for file in (
        f for folder in spec.submodule_search_locations or () for f in Path(folder).iterdir()
    ):
        sys.modules.pop(f"{spec.name}.{file.stem}", None)
    module = sys.modules[spec.name] = module_from_spec(spec)
    vars(module)["__getattr__"] = partial(_inherited, hidden)
    assert spec.loader is not None
    spec.loader.exec_module(module)


def _inherited(hidden: ModuleType, name: str) -> object:
    """`from bayes import *` and `from bayes import model` must find the user's own."""
    if name == "__all__" or isinstance(value := getattr(hidden, name), ModuleType):
        raise AttributeError(name)
    return value


def _enter_package(file: Path) -> str:
    """Import the package that a file's relative imports need, and give the file's place in it."""
    if not (depth := max((dots for dots, _ in imports(file)), default=0)):
        return ""
    root = file.parents[min(depth, len(file.parents)) - 1]
    while is_package(root.parent) and root.parent != root:
        root = root.parent
    name = root.name.replace(".", "_")
    while name in sys.modules and str(root) not in getattr(sys.modules[name], "__path__", ()):
        name += "_"
    if name not in sys.modules:
        spec = spec_from_file_location(name, root / "__init__.py")
        assert spec and spec.loader
        sys.modules[name] = module_from_spec(spec)
        if is_package(root):
            spec.loader.exec_module(sys.modules[name])
    return ".".join([name, *file.parent.relative_to(root).parts])


class NotebookShell:
    """Runs a notebook's cells, and stands in for the `get_ipython()` that their magics call.

    Magics that run code or write a file do so. The rest, and shell commands, do nothing.
    """

    RUNNING = "time", "capture", "prun"

    def __init__(self, module: ModuleType, errors: list[tuple[str, BaseException]]) -> None:
        self.names, self.errors, self.cell = vars(module), errors, ""
        self.flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self.names.update(get_ipython=lambda: self, display=print)

    def run_cell(self, code: str, name: str) -> None:
        """An error ends only its cell. A library that only the author had does not even do that."""
        self.cell = name
        try:
            for statement in parse(code, name, is_cell=True):
                try:
                    self._run(statement, name)
                except ImportError as error:
                    self.errors.append((code, error))
        except (Exception, SystemExit) as error:
            self.errors.append((code, error))

    def _run(self, statement: ast.stmt, name: str) -> None:
        compiled = compile(ast.Module([statement], []), name, "exec", self.flags, True)
        self.flags |= compiled.co_flags & __future__.annotations.compiler_flag
        if awaited := eval(compiled, self.names):
            import asyncio

            asyncio.run(awaited)

    def run_line_magic(self, magic: str, line: str) -> None:
        if magic in self.RUNNING:
            self.run_cell(line, self.cell)
        elif magic == "run":
            file = Path(line.removeprefix("-i").strip(" \"'"))
            self.run_cell(source_text(file if file.suffix else file.with_suffix(".py")), self.cell)

    def run_cell_magic(self, magic: str, line: str, body: str) -> None:
        body = "\n" + body  # so that its lines keep their numbers
        if magic in self.RUNNING:
            self.run_cell(body, self.cell)
        elif magic in ("writefile", "file") and (file := Path(line.split()[-1])).suffix == ".py":
            module = sys.modules[file.stem] = ModuleType(file.stem)  # no file of theirs is replaced
            NotebookShell(module, self.errors).run_cell(body, self.cell)
            self.names.update(vars(module) | self.names)
        elif magic in ("writefile", "file") and not file.exists():
            file.write_text(body[1:], encoding="utf-8")

    def __getattr__(self, name: str) -> object:
        return lambda *_, **__: None
