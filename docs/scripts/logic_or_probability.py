"""Measure the tables and draw the plots of "Logic or probability?", in a few minutes.

Each table replaces what stands between its two markers. The prose around them is not touched.
Name some markers as arguments to measure only those.
"""

import re
import sys
from pathlib import Path

import wumpus
from bayes.documents.plots import style
from bayes.files import replacing, write_text
from wumpus.experiments.reports import plots, wording

DOCS = Path(__file__).parent.parent
PAGE = DOCS / "researchers" / "logic-or-probability.md"
RIVALS = ["logical", "probabilistic"]
EXACT, SAMPLED = {"exact": True}, {"episodes": 5000, "seed": 1, "adjust": True}
SWEEPS = {
    "death_penalty": ([0, 100, 250, 500, 1000, 2000], EXACT),
    "pit_prior": ([0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4], EXACT),
    "size": ([(3, 3), (4, 4), (5, 5), (6, 6), (8, 8)], SAMPLED),
    "noise": ([0, 0.02, 0.05, 0.1, 0.2, 0.3], SAMPLED),
    "wander": ([0, 0.01, 0.03, 0.1, 0.3, 1], SAMPLED | {"episodes": 2000}),
    "assumed_prior": ([0.02, 0.05, 0.1, 0.2, 0.3, 0.5], EXACT),
}


def markdown(header: list[str], rows: list[list[str]]) -> str:
    rule = ["---"] + ["---:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, rule, *rows])


def lead(difference, options: dict) -> str:
    """An exact lead, or its best estimate with the wider side of its interval."""
    points = difference.estimate
    margin = max(abs(end - points) for end in difference.estimate_ci)
    return f"{points:z.1f}" if options is EXACT else f"{points:z.1f} ± {margin:.1f}"


def textbook() -> str:
    """The exact scores under the textbook's rules."""
    result = wumpus.compare(["safest", *RIVALS, "optimal"], exact=True)
    table = wording.score_table(result)
    return f"{markdown(table.header, table.rows)}\n\n`{result.command}`"


def swept(parameter: str) -> str:
    """One sweep: its plot, and the lead at each value."""
    values, options = SWEEPS[parameter]
    result = wumpus.sweep(RIVALS, parameter, values, **options)
    name, picture = parameter.replace("_", " "), f"../images/by-{parameter.replace('_', '-')}.png"
    with style(), replacing(PAGE.parent / picture) as draft:
        plots.sweep_plot(result).savefig(draft, dpi=100)
    leads = [lead(point.difference(*RIVALS[::-1]), options) for point in result.comparisons]
    table = markdown([name, *map(str, result.values)], [["lead", *leads]])
    return f"![Scores by {name}]({picture})\n\n{table}\n\n`{result.command}`"


def main() -> None:
    names = sys.argv[1:] or ["textbook", *SWEEPS]
    sections = {name: textbook() if name == "textbook" else swept(name) for name in names}
    page = re.sub(
        f"<!-- ({'|'.join(names)}) -->.*?<!-- end -->",
        lambda found: f"<!-- {found[1]} -->\n{sections[found[1]]}\n<!-- end -->",
        PAGE.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )
    write_text(PAGE, page)


if __name__ == "__main__":
    main()
