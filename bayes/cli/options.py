"""The arguments and options that several commands take."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

FileArgument = Annotated[
    str, Parameter(help="A network file, or an example such as asia, umbrella or used_piano.")
]
JsonFlag = Annotated[bool, Parameter(help="Print one JSON object.")]
ForceFlag = Annotated[bool, Parameter(help="Replace the output file if it exists.")]
OutputOption = Annotated[Path | None, Parameter(alias="-o")]
SAMPLE_COUNT = Parameter(alias="-n", validator=validators.Number(gte=1, lte=10**9))
SeedOption = Annotated[
    int | None,
    Parameter(help="Makes random choices repeatable.", validator=validators.Number(gte=0)),
]
GivenOption = Annotated[Sequence[str], Parameter(alias="-g")]
LikelihoodOption = Annotated[
    Sequence[str],
    Parameter(help="Soft evidence, NAME=0.8,0.1: how likely what was seen is in each state."),
]
