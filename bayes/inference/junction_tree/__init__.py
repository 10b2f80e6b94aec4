"""The junction-tree engine: the sums of variable elimination, planned first and tuned for numpy.

In reading order: `factor_graph` numbers and prunes a model; `cliques` builds the tree; `schedule`
lists its messages, each computed by one of the `kernels`; `propagation` passes them, and
`marginals` reads the result. `query_plan` enters one set of evidence, `compiled` keeps a tree for
any, and `engine` chooses between them. `batch` takes many rows of evidence at once, and `patterns`
lets rows with the same findings share their messages. `expected_counts` is the batch for EM.

A plan is made once and run many times. So this package holds no `Factor`: a plan has the scopes, as
variable numbers, and a run has the bare arrays.
"""

from bayes.inference.junction_tree.batch import impossible_rows, query_batch
from bayes.inference.junction_tree.engine import JunctionTreeEngine
from bayes.inference.junction_tree.expected_counts import ExpectedCounts
from bayes.inference.junction_tree.plan import Plan

__all__ = ["ExpectedCounts", "JunctionTreeEngine", "Plan", "impossible_rows", "query_batch"]
