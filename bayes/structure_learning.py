"""`bayes.learn`, and the network that it gives."""

from collections.abc import Iterable
from typing import Unpack

from bayes.arguments import (
    LearningMethod,
    Names,
    OnProgress,
    ScoreName,
    Seed,
    names_in,
    no_progress,
)
from bayes.data.dataset import Cases, Dataset, Reading
from bayes.errors import listing
from bayes.learning.report import StructureReport
from bayes.learning.structure.constraints import Background
from bayes.learning.structure.learner import LearnOptions, learn_network
from bayes.learning.structure.methods import SearchOptions
from bayes.learning.structures import Structure
from bayes.network import FittedNetwork


class LearntNetwork(FittedNetwork, StructureReport):
    """A network whose arrows and tables are learnt from cases, with a report on both."""

    def summary(self) -> str:
        """The report in words."""
        lines = [f"variables: {len(self.variables):,}; arrows: {len(self.arrows):,}"]
        if self.undirected:
            edges = listing([f"{parent} - {child}" for parent, child in self.undirected])
            lines.append(f"directions that the cases cannot tell: {edges}")
        return "\n".join([*lines, super().summary()])


def learn(
    data: Cases,
    *,
    method: LearningMethod = "boss",
    score: ScoreName | None = None,
    required: Structure | None = None,
    forbidden: Structure | None = None,
    allowed: Structure | None = None,
    tiers: Iterable[Names] | None = None,
    start: Structure | None = None,
    max_parents: int | None = None,
    columns: Names | None = None,
    without: Names = (),
    target: str | None = None,
    equivalent_sample_size: float | None = None,
    significance: float | None = None,
    smoothing: float | None = None,
    bootstrap: int = 0,
    average: float | None = None,
    jobs: int | None = None,
    seed: Seed = 0,
    progress: OnProgress | None = None,
    **reading: Unpack[Reading],
) -> LearntNetwork:
    """A network with its arrows and its tables learnt from cases.

    Args:
        method: "boss", "tabu" or "hill-climbing" search by a score; "pc" tests independences;
            "chow-liu" finds a tree, and "tan" one that augments naive Bayes.
        score: "bic" (the default), "aic" or "bdeu".
        required: Arrows that the network has, in any form that `bayes.fit` takes, such as "A->B".
            Here and below, * stands for every other variable.
        forbidden: Arrows that it lacks.
        allowed: The only arrows that it may have, beside the required ones.
        tiers: Lists of variables, the earliest first. No arrow runs to an earlier tier.
        start: The network or the arrows from which a search by score sets out.
        max_parents: The most parents of any variable.
        columns: The columns to use; by default, all but ids and free text.
        without: Columns to leave out.
        target: The class, for "tan".
        equivalent_sample_size: The weight of BDeu's prior; by default, 1.
        significance: The level of the tests of "pc"; by default, 0.01.
        smoothing: A pseudo-count for each entry. By default, each row of a table shares one.
        bootstrap: From how many resamples to find the arrows' `strengths`.
        average: Give the averaged network: the edges that over this share of resamples have.
        jobs: The processes for the bootstrap; by default, one for each core.
        progress: Is called with (done, total). During a search, the total is 0 for unknown.
        reading: How the cases are read, as in `Dataset`: `states`, `bins`, `weights` and so on.

    >>> import bayes
    >>> net = learn(bayes.examples.sprinkler().sample(2000, seed=1))
    >>> net.parents["WetGrass"], bayes.structural_distance(net, bayes.examples.sprinkler())
    (('Rain', 'Sprinkler'), 0)
    """
    search = SearchOptions(method, score, equivalent_sample_size, significance)
    search.check(target, start)
    background = Background.given(required, forbidden, allowed, start, tiers, target, max_parents)
    progress = progress or no_progress
    options = LearnOptions(search, background, smoothing, bootstrap, average, jobs, seed, progress)
    options.check()
    chosen = None if columns is None else list(map(str, names_in(columns)))
    cases = Dataset(data, chosen, **reading).without(names_in(without))
    network, fit_report, structure_report = learn_network(cases, chosen, options)
    learnt = LearntNetwork._from_data(network)
    vars(learnt).update(vars(fit_report) | vars(structure_report))
    return learnt
