"""`bayes query --cases`: a row of answers for each row of evidence."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from bayes.cli.output import destination, json_text, note, progress
from bayes.cli.posteriors import QueryRequest
from bayes.data.column import Column
from bayes.data.csv_files import cases_text, check_csv_name
from bayes.data.dataset import Dataset
from bayes.data.evidence_rows import UNOBSERVED
from bayes.data.spelling import state_positions
from bayes.errors import DataError, InvalidQuery, listing
from bayes.inference.batches import Batch, answer_columns
from bayes.model import Variable

CELLS_AT_ONCE = 500_000  # how much text is built before it is written


def answer_cases(
    request: QueryRequest,
    path: Path,
    reading: Mapping[str, Any],
    output: Path | None,
    *,
    force: bool,
    as_json: bool,
) -> None:
    """Write the cases as they came, with each target's posterior beside them.

    A row that cannot be answered is marked, and makes the command fail once all is written.
    """
    variables = request.model.variables
    check_csv_name(output)
    with destination(output, force=force) as file:
        with progress("Computing"):
            cases = Dataset(path, variables, **reading)
            table = respelt_cells(cases, variables)
            _add_given(request, cases, path)
            batch = request.model.query_batch(cases, request.targets or None, errors="mark")
        _explain(request, cases, batch)
        shown = request.targets or _unobserved_variables(variables, cases)
        if as_json:
            print(json_text(request.data() | posteriors_data(table, batch, shown)), file=file)
        else:
            write_columns(file, table | printed_answers(batch, shown))
    for row, fault in batch.errors.items():
        marked = f"{len(batch.errors):,} of {len(cases):,} rows"
        sentence = fault if fault.endswith((".", "?")) else f"{fault}."
        raise DataError(f"{cases.place(row)}: {sentence} Marked, and not answered: {marked}")


def printed_answers(batch: Batch, names: list[str]) -> dict[str, Any]:
    """The columns of answers. Certainty has the logarithm 0, not -0 or 2e-16."""
    logs = batch.log_probability.round(12) + 0.0
    finite = np.where(np.isfinite(logs), logs, np.nan)
    return answer_columns(batch, names) | {"ln P(evidence)": finite}


def write_columns(file: TextIO, columns: Mapping[str, Any]) -> None:
    """Write columns as CSV, a block of rows at a time."""
    rows = len(next(iter(columns.values())))
    with progress("Writing", wanted=not file.isatty()) as advance:
        for start in range(0, rows, step := CELLS_AT_ONCE // len(columns) + 1):
            part = {name: cells[start : start + step] for name, cells in columns.items()}
            file.write(cases_text(part, header=start == 0))
            advance(start + step, rows)


def respelt_cells(cases: Dataset, variables: Mapping[str, Variable]) -> dict[str, list[Any]]:
    """The cases as they came, but with states as the network spells them."""
    return {name: _respelt(column, variables.get(name)) for name, column in cases.columns.items()}


def _respelt(column: Column, variable: Variable | None) -> list[Any]:
    """A variable's cells in the network's spelling; numbers and unknown states stay as they are."""
    if variable is None or variable.intervals:
        return column.cells()
    spelt = {UNOBSERVED: None} | dict(enumerate(variable.labels))
    values = list(map(spelt.get, state_positions(variable, column), column.values))
    return list(column.per_row(values, None).tolist())


def _add_given(request: QueryRequest, cases: Dataset, path: Path) -> None:
    """Add a constant column for each --given."""
    if not len(cases):
        raise DataError(f"{path}: there are no cases under the header")
    for name, seen in request.evidence.items():
        if isinstance(seen, Mapping):
            raise InvalidQuery("--cases cannot be combined with --likelihood")
        if name in cases.columns:
            raise InvalidQuery(f"{name!r} is both given and a column of {path}")
        if name in request.targets:
            raise InvalidQuery(f"{name!r} is both given and asked about")
        cases.columns[name] = Column(name, [seen], np.zeros(len(cases), np.int8))


def _explain(request: QueryRequest, cases: Dataset, batch: Batch) -> None:
    for text in batch.notes:
        note(text)
    if others := [name for name in cases.columns if name not in request.model.variables]:
        note(f"Copied, but not variables of the network: {listing(others)}")
    if labels := [name for name in request.targets if name in cases.columns]:
        note(f"Copied, but asked about and so not evidence: {listing(labels)}")


def _unobserved_variables(variables: Mapping[str, Variable], cases: Dataset) -> list[str]:
    """The variables that some case leaves unobserved."""
    gaps = (cases.encode(variables, strict=False, counted=False).codes == UNOBSERVED).any(axis=0)
    return [name for name, has_gaps in zip(variables, gaps, strict=True) if has_gaps]


def posteriors_data(
    table: dict[str, list[Any]], batch: Batch, names: list[str]
) -> dict[str, object]:
    """The cases and their answers, for JSON."""

    def numbers(column: Any) -> Any:
        return np.where(np.isfinite(column), column, None) if batch.errors else column

    posteriors = {
        name: {
            str(state): numbers(column)
            for state, column in zip(batch.variables[name].states, batch[name].T, strict=True)
        }
        for name in names
    }
    return {
        "cases": table,
        "posteriors": posteriors,
        "log_probability": numbers(batch.log_probability),
        "errors": list(map(batch.errors.get, range(len(batch.log_probability)))),
    }
