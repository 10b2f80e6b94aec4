"""A mean with its 95% margin, for the benchmarks that compare scores."""

import statistics


def mean_and_margin(values):
    return statistics.fmean(values), 1.96 * statistics.stdev(values) / len(values) ** 0.5


def mean_with_margin(values, sign=""):
    return "{:{sign}.1f} ± {:.1f}".format(*mean_and_margin(values), sign=sign)
