"""The queries that a Bayesian network and a Markov field both answer, and the method for each."""

from collections.abc import Iterable, Mapping
from math import nan
from os import PathLike
from typing import TYPE_CHECKING, Literal, Self, Unpack, overload

from bayes.arguments import (
    METHODS,
    SAMPLING_METHODS,
    Method,
    Names,
    OnProgress,
    SamplingMethod,
    Seed,
    names_in,
)
from bayes.errors import BayesError, InvalidQuery, SamplingFailed, TooLarge, did_you_mean
from bayes.inference import enumeration, variable_elimination
from bayes.inference.junction_tree import JunctionTreeEngine, Plan
from bayes.model import (
    Distribution,
    Evidence,
    Explanation,
    Findings,
    Marginals,
    ModelData,
    State,
    Targets,
)

if TYPE_CHECKING:
    from bayes.data.dataset import Cases, Reading
    from bayes.inference.batches import Batch, OnError
    from bayes.sampling import Estimate, SamplingRun
    from bayes.working import EliminationWorking, EnumerationWorking, SamplingWorking, Working


class Queryable(ModelData):
    """A model with its query methods. Its engine keeps plans from one query to the next."""

    _engine: JunctionTreeEngine

    @classmethod
    def _from_data(cls, data: ModelData) -> Self:
        """The model for plain data, which is not checked a second time."""
        model = cls.__new__(cls)
        vars(model).update(vars(data), _engine=JunctionTreeEngine(data))
        return model

    @overload
    def query(
        self,
        targets: Names,
        evidence: Evidence | None = None,
        *,
        method: SamplingMethod,
        samples: int | None = None,
        seed: Seed = None,
        progress: OnProgress | None = None,
        blocks: bool = True,
    ) -> "Estimate": ...

    @overload
    def query(
        self,
        targets: Names,
        evidence: Evidence | None = None,
        *,
        method: Method = "auto",
        samples: int | None = None,
        seed: Seed = None,
        progress: OnProgress | None = None,
        blocks: bool = True,
    ) -> Distribution: ...

    def query(
        self,
        targets: Names,
        evidence: Evidence | None = None,
        *,
        method: Method = "auto",
        samples: int | None = None,
        seed: Seed = None,
        progress: OnProgress | None = None,
        blocks: bool = True,
    ) -> Distribution:
        """The posterior P(targets | evidence), as a mapping from state to probability.

        Args:
            targets: A variable's name or, for a joint posterior, a list of names.
            evidence: Each observed variable's state. A number stands for its interval, and a
                mapping from states to likelihoods is soft evidence.
            method: "auto" (the junction tree), "elimination" and "enumeration" are exact.
                "rejection", "likelihood-weighting" and "gibbs" sample, and give an `Estimate`.
            samples: How many samples to draw; by default, 10,000.
            seed: Makes the samples repeatable.
            progress: Is called with (done, total) while sampling.
            blocks: Whether Gibbs redraws tightly linked variables together. False gives the
                textbook's sampler, which redraws one variable at a time.

        >>> from bayes.examples import sprinkler
        >>> round(sprinkler().query("Rain", {"Sprinkler": True})[True], 6)
        0.3
        """
        variables = self.variables.targets(targets)
        try:
            if method in ("auto", "junction-tree"):
                return self._engine.query(variables, evidence)
            findings = Findings.read(self.variables, evidence)
            if method == "enumeration":
                return enumeration.enumeration_ask(self, variables, findings)
            if method == "elimination":
                return variable_elimination.elimination_ask(self, variables, findings)
            run = self._sampling(evidence, method, samples, seed, progress, blocks)
            return run.estimates([variables])[0]
        except (TooLarge, SamplingFailed) as refusal:
            raise self._with_advice(refusal, variables, evidence, method, samples) from None

    def marginals(
        self,
        evidence: Evidence | None = None,
        *,
        method: Method = "auto",
        samples: int | None = None,
        seed: Seed = None,
        progress: OnProgress | None = None,
        blocks: bool = True,
    ) -> Marginals:
        """P(variable | evidence) for each unobserved variable, by name.

        This is much quicker than a query for each, and takes the same options as `query`. An exact
        answer also carries ln P(evidence), as `log_probability`; a sampler's has NaN.

        >>> from bayes.examples import sprinkler
        >>> posteriors = sprinkler().marginals({"Cloudy": True})
        >>> list(posteriors), round(posteriors["Rain"][True], 6)
        (['Sprinkler', 'Rain', 'WetGrass'], 0.8)
        """
        try:
            if method in ("auto", "junction-tree"):
                return self._engine.marginals(evidence)
            if method in ("enumeration", "elimination"):
                module = enumeration if method == "enumeration" else variable_elimination
                posteriors, log_total = module.marginals(
                    self, Findings.read(self.variables, evidence)
                )
                return Marginals(posteriors, log_total, self._engine.normaliser)
            run = self._sampling(evidence, method, samples, seed, progress, blocks)
            return Marginals(run.marginals(), nan)
        except (TooLarge, SamplingFailed) as refusal:
            raise self._with_advice(refusal, (), evidence, method, samples) from None

    def log_probability(self, evidence: Evidence | None = None) -> float:
        """ln P(evidence), which is -inf if the evidence is impossible.

        >>> from bayes.examples import sprinkler
        >>> round(sprinkler().log_probability({"Cloudy": True}), 4)
        -0.6931
        """
        return self._engine.log_total(evidence) - self._engine.log_partition()

    def mpe(self, evidence: Evidence | None = None) -> Explanation:
        """The most probable explanation: the likeliest joint state of the unobserved variables.

        The answer's `log_probability` is ln P(those states, evidence).

        >>> from bayes.examples import sprinkler
        >>> sprinkler().mpe({"WetGrass": True})
        {'Cloudy': True, 'Sprinkler': False, 'Rain': True}
        """
        return self._engine.mpe(evidence)

    def map(self, targets: Names, evidence: Evidence | None = None) -> Explanation:
        """Marginal MAP: the likeliest joint state of the targets, with the rest summed out.

        The answer's `log_probability` is ln P(those states, evidence).

        >>> from bayes.examples import sprinkler
        >>> sprinkler().map(["Sprinkler", "Rain"], {"WetGrass": True})
        {'Sprinkler': False, 'Rain': True}
        """
        from bayes.inference.marginal_map import marginal_map

        found = marginal_map(self, self.variables.targets(targets), evidence)
        return Explanation(*found, self._engine.normaliser)

    def query_batch(
        self,
        cases: "Cases",
        targets: Names | None = None,
        *,
        errors: "OnError" = "raise",
        **reading: "Unpack[Reading]",
    ) -> "Batch":
        """Posteriors for many cases at once, which is much quicker than a query for each.

        Args:
            cases: A table with a row of evidence for each case: a file, a data frame or a dict of
                columns. An empty cell is unobserved.
            targets: The variables to ask about; by default, all. A named target's own column is
                not evidence.
            errors: With "mark", a row that has an unknown state or is impossible gets NaN, and
                the other rows are answered.
            reading: How the table is read, as in `Dataset`.

        >>> from bayes.examples import sprinkler
        >>> sprinkler().query_batch({"Cloudy": [True, False]}, "Rain")["Rain"].round(6).tolist()
        [[0.8, 0.2], [0.2, 0.8]]
        """
        from bayes.data.dataset import Dataset
        from bayes.inference.batches import answer_batch

        asked = None if targets is None else self.variables.targets(targets)
        data = Dataset(cases, self.variables, **reading)
        return answer_batch(self._engine, self.variables, data, asked, errors)

    def plan(self, targets: Names | None = None, observed: Names | Evidence | None = None) -> Plan:
        """How an exact query would be answered, and at what cost, without answering it.

        Args:
            targets: The variables to ask about; by default, the plan is for all the marginals.
            observed: The evidence, or only the names of the observed variables.
        """
        asked = () if targets is None else self.variables.targets(targets)
        return Plan(self._engine, asked, () if observed is None else observed)

    @overload
    def working(
        self,
        targets: Names,
        evidence: Evidence | None = None,
        *,
        method: Literal["elimination"] = "elimination",
        order: Names | None = None,
    ) -> "EliminationWorking": ...

    @overload
    def working(
        self, targets: Names, evidence: Evidence | None = None, *, method: Literal["enumeration"]
    ) -> "EnumerationWorking": ...

    @overload
    def working(
        self,
        targets: Names = (),
        evidence: Evidence | None = None,
        *,
        method: Literal["direct", "rejection", "likelihood-weighting"],
        samples: int | None = None,
        seed: Seed = None,
        random_numbers: Iterable[float] | None = None,
    ) -> "SamplingWorking": ...

    @overload
    def working(
        self,
        targets: Names = (),
        evidence: Evidence | None = None,
        *,
        method: Literal[Method, "direct"],
        order: Names | None = None,
        samples: int | None = None,
        seed: Seed = None,
        random_numbers: Iterable[float] | None = None,
        start: Mapping[str, State] | None = None,
    ) -> "Working": ...

    def working(
        self,
        targets: Names = (),
        evidence: Evidence | None = None,
        *,
        method: Literal[Method, "direct"] = "elimination",
        order: Names | None = None,
        samples: int | None = None,
        seed: Seed = None,
        random_numbers: Iterable[float] | None = None,
        start: Mapping[str, State] | None = None,
    ) -> "Working":
        """A query step by step, which prints as text and can be written as HTML or LaTeX.

        Args:
            targets: The variables to ask about. A sampler needs none.
            method: "elimination", "enumeration", "direct", "rejection", "likelihood-weighting" or
                "gibbs", which redraws one variable at a time.
            order: For elimination, the variables to sum out first.
            samples: How many samples to draw, or steps for Gibbs to take; by default, 5.
            seed: Makes the samples repeatable.
            random_numbers: The very numbers to use, instead of a seed: one for each variable that
                is drawn. After each sample, rejection takes one for each piece of soft evidence.
            start: For Gibbs, the first state of some variables; the others are picked at random.
        """
        from bayes.working import record

        names = names_in(targets)
        variables = self.variables.targets(names) if names else ()
        try:
            return record(
                self, variables, evidence, method, order, samples, seed, random_numbers, start
            )
        except TooLarge as refusal:
            raise self._with_advice(refusal, variables, evidence, "working") from None

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file, whole or not at all, in the format that its suffix names.

        The suffix is .bif, .xml (XMLBIF), .net, .xdsl or .uai, and perhaps then .gz. What the
        format cannot hold gives a `LossWarning`.
        """
        from bayes.formats import write_model

        write_model(self, path)

    def _sampling(
        self,
        evidence: Evidence | None,
        method: str,
        samples: int | None,
        seed: Seed,
        progress: OnProgress | None,
        blocks: bool,
    ) -> "SamplingRun":
        from bayes.sampling import SamplingRun

        if method == "direct":
            raise InvalidQuery('direct sampling is for `sample` and `working`; use "rejection"')
        if method not in SAMPLING_METHODS:
            raise InvalidQuery(f"no method {method!r}. {did_you_mean(method, METHODS)}")
        return SamplingRun(self, evidence, method, samples, seed, progress, blocks=blocks)

    def _with_advice(
        self,
        refusal: BayesError,
        targets: Targets,
        evidence: Evidence | None,
        method: str,
        samples: int | None = None,
    ) -> BayesError:
        """The same error, ending in what can answer the query instead."""
        from bayes.sampling import advice

        asked = self, self._engine, targets, evidence, method
        if isinstance(refusal, SamplingFailed):
            return SamplingFailed(f"{refusal}. {advice.after_sampling(*asked, samples)}")
        return type(refusal)(f"{refusal}. {advice.after_too_large(*asked)}")
