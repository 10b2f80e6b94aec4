"""`bayes sample`, `bayes draw` and `bayes convert`: a network as cases, a picture or a file."""

from pathlib import Path
from typing import Annotated

import bayes
from bayes.cli import inputs
from bayes.cli.options import (
    SAMPLE_COUNT,
    FileArgument,
    ForceFlag,
    GivenOption,
    JsonFlag,
    OutputOption,
    SeedOption,
)
from bayes.cli.output import check_network_output, destination, json_text, progress, save_network
from bayes.errors import FormatError, InvalidQuery

CELLS_AT_ONCE = 1_000_000  # samples are written a block at a time, so any number fits in memory
PICTURES = (".svg", ".dot", ".gv")
CONVERT = (
    "Browsers, Word and PowerPoint open an .svg file as it is. To convert one, use Inkscape, or"
    " `rsvg-convert net.svg -o net.png`"
)


def sample(
    file: FileArgument,
    samples: Annotated[int, SAMPLE_COUNT] = 10,
    *,
    seed: SeedOption = None,
    output: OutputOption = None,
    force: ForceFlag = False,
    json: JsonFlag = False,
) -> None:
    """Draw random cases from a network, as CSV. A dynamic network gives the steps of a sequence.

    Args:
        samples: How many cases; by default, 10.
        output: Write them to this file.
    """
    from numpy.random import default_rng

    from bayes.data.csv_files import cases_text, check_csv_name

    model = inputs.model_named(file)
    network = model if inputs.is_dynamic(model) else inputs.as_network(model, file)
    check_csv_name(output)
    generator = default_rng(seed)
    # The steps of a sequence depend on each other, so they are one block.
    step = samples if inputs.is_dynamic(model) else CELLS_AT_ONCE // len(network.variables) + 1
    target = destination(output, force=force)
    with target as stream, progress("Sampling", wanted=not stream.isatty()) as advance:
        if json:
            stream.write(f'{{"variables": {json_text(list(network.variables))}, "samples": [')
        for start in range(0, samples, step):
            block = network.sample(min(step, samples - start), seed=generator)
            if json:
                columns = [map(str, block[name].tolist()) for name in network.variables]
                rows = json_text([*zip(*columns, strict=True)])[1:-1]
                stream.write(f", {rows}" if start else rows)
            else:
                stream.write(cases_text(block, header=start == 0))
            advance(start + step, samples)
        if json:
            stream.write("]}\n")


def draw(
    file: FileArgument,
    /,
    *,
    given: GivenOption = (),
    bars: bool = False,
    tables: bool = False,
    output: OutputOption = None,
    force: ForceFlag = False,
) -> None:
    """Draw a network's graph, as SVG or for Graphviz.

    Args:
        given: An observation, NAME=STATE; each node then shows its posterior. Repeat it for each.
        bars: Show each node's probabilities, even with nothing given.
        tables: Show each node's conditional probability table.
        output: A file ending in .svg or .dot. Without one, DOT is printed, or SVG if there are
            bars or tables.
    """
    from bayes.drawing import to_dot, to_svg

    network = inputs.as_graph(inputs.outline_named(file), file)
    evidence = inputs.evidence(network, given) if given or bars else None
    if isinstance(network, bayes.DecisionNetwork) and evidence is not None:
        raise InvalidQuery(
            "--given and --bars need a Bayesian network. For a decision network's numbers, save the"
            " picture in `bayes explore`"
        )
    has_numbers = tables or evidence is not None
    suffixes = PICTURES[:1] if has_numbers else PICTURES
    suffix = output.suffix.lower() if output else suffixes[-1]
    if suffix not in suffixes:
        what = "for bars or tables, " if has_numbers else ""
        advice = f". {CONVERT}" if suffix in (".png", ".jpg", ".jpeg", ".pdf") else ""
        raise FormatError(f"{output}: {what}the name must end in {' or '.join(suffixes)}{advice}")
    with destination(output, force=force) as stream:
        picture = to_svg(network, evidence, tables=tables) if suffix == ".svg" else to_dot(network)
        print(picture.rstrip(), file=stream)


def convert(file: FileArgument, output: Path, *, force: ForceFlag = False) -> None:
    """Save a network in another format.

    Args:
        output: A file ending in .bif, .xml (XMLBIF), .net, .xdsl or .uai, and perhaps then .gz.
    """
    check_network_output(output, force=force)
    with progress("Reading"):
        model = inputs.model_named(file)
    save_network(model, output)
