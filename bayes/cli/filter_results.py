"""What `bayes filter` puts out: the steps with their answers beside them, a plot, or a working."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bayes.cli.output import destination, json_text, note, progress
from bayes.cli.query_cases import posteriors_data, printed_answers, respelt_cells, write_columns
from bayes.cli.query_working import check_working_output, write_working
from bayes.data.csv_files import check_csv_name
from bayes.data.dataset import Dataset
from bayes.data.evidence_rows import Codes
from bayes.dynamic_network import DynamicNetwork
from bayes.errors import DataError, InvalidQuery, listing
from bayes.files import check_writable, replacing
from bayes.model import Table
from bayes.temporal.steps import Steps

PLOTS = (".png", ".svg", ".pdf")


class StepResults:
    """A model, a table of steps, and where the answers go."""

    def __init__(
        self,
        model: DynamicNetwork,
        path: Path,
        by: str | None,
        hidden: list[str],
        reading: Mapping[str, Any],
        output: Path | None,
        force: bool,
        as_json: bool,
    ) -> None:
        self._model, self._by, self._hidden = model, by, hidden
        self._output, self._force, self._as_json = output, force, as_json
        self._is_plot = output is not None and output.suffix.lower() in PLOTS
        if self._is_plot and as_json:
            raise InvalidQuery(f"{output}: --json gives text, not a plot")
        if output:
            check_writable(output, overwrite=force)
        self._steps = Dataset(path, [*model.variables, *filter(None, [by])], **reading)
        if not len(self._steps):
            raise DataError(f"{path}: there are no steps under the header")

    def working(self, step: int | None) -> None:
        """The filter's arithmetic."""
        check_working_output(self._output, force=self._force)
        working = self._model.working(self._steps, step, hidden=self._hidden)
        if self._output:
            write_working(working, self._output, force=self._force)
        if self._as_json:
            print(json_text({"network": self._model.name, "working": working.to_text()}))
        elif not self._output:
            print(working.to_text())

    def beliefs(
        self, targets: list[str] | None, smooth: bool, ahead: int | None, **sampling: Any
    ) -> None:
        """Filtered, smoothed or predicted beliefs."""
        model, options = self._model, dict[str, Any](by=self._by, hidden=self._hidden)
        with progress("Computing"):
            if smooth:
                batch = model.smooth(self._steps, targets, **options)
            elif ahead:
                batch = model.predict(self._steps, targets, ahead=ahead, **options, **sampling)
            else:
                batch = model.filter(self._steps, targets, **options, **sampling)
        self._explain(batch.notes)
        if (sizes := batch.effective_sample_size) is not None:
            note(f"The effective sample size was {sizes.min():,.0f} or more at every step")
        if self._is_plot:
            title = "Smoothing" if smooth else "Prediction" if ahead else "Filtering"
            readings = batch.steps.observed.intersection(model.sensors)  # have their own panels
            names = targets or [name for name in batch if name not in readings] or list(batch)
            self._plot(batch.steps, title, {name: batch[name] for name in names}, {})
            return
        table = respelt_cells(batch.steps.data, model.variables)
        extra = {} if sizes is None else {"effective sample size": sizes}
        data = posteriors_data(table, batch, list(batch))
        del data["errors"]
        data |= {} if sizes is None else {"effective_sample_size": sizes}
        self._write(table | printed_answers(batch, list(batch)) | extra, data)

    def most_likely(self, targets: list[str] | None) -> None:
        """The most likely sequence."""
        with progress("Computing"):
            found = self._model.most_likely(self._steps, by=self._by, hidden=self._hidden)
        if sensors := [name for name in targets or () if name not in found]:
            raise InvalidQuery(f"the most likely sequence leaves out the sensor {sensors[0]!r}")
        steps = found.steps
        self._explain(steps.data.notes)
        note(f"ln P(these states, evidence) = {found.log_probability:.6g}")
        names = targets or [name for name in found if name not in steps.complete] or list(found)
        if self._is_plot:
            self._plot(steps, "The most likely sequence", {}, {n: found[n].codes for n in names})
            return
        table = respelt_cells(steps.data, self._model.variables)
        states = {name: list(map(str, found[name])) for name in names}
        data = {"cases": table, "most_likely": states, "log_probability": found.log_probability}
        self._write(table | {f"most likely {name}": states[name] for name in names}, data)

    def _explain(self, notes: list[str]) -> None:
        for text in dict.fromkeys([*self._steps.notes, *notes]):
            note(text)
        used = {*self._model.variables, self._by}
        if others := [name for name in self._steps.columns if name not in used]:
            note(f"Not variables of the network, and so not evidence: {listing(others)}")

    def _write(self, columns: dict[str, Any], data: dict[str, object]) -> None:
        check_csv_name(self._output)
        with destination(self._output, force=self._force) as file:
            if self._as_json:
                print(json_text({"network": self._model.name} | data), file=file)
            else:
                write_columns(file, columns)

    def _plot(
        self, steps: Steps, title: str, beliefs: Mapping[str, Table], paths: Mapping[str, Codes]
    ) -> None:
        from bayes.documents.plots import style  # matplotlib is slow to load
        from bayes.temporal.plots import plot_steps

        assert self._output
        with style(), progress("Drawing"), replacing(self._output) as draft:
            figure = plot_steps(steps, title, beliefs, paths)
            figure.savefig(draft, format=self._output.suffix[1:].lower(), dpi=150)
        note(f"Wrote {self._output}")
