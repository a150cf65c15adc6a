"""Paired differences with intervals, and how many scenarios a trial needs."""

import math
import random
from collections.abc import Sequence
from statistics import NormalDist, fmean, quantiles

from remit.model.base import Value

RESAMPLES = 2000


class Estimate(Value):
    mean: float
    low: float | None  # a 95% interval; None for a single scenario
    high: float | None
    scenarios: int


def clustered(clusters: Sequence[Sequence[float]], seed: int) -> Estimate:
    """Episodes of one scenario are alike, so whole scenarios are resampled. Each weighs the same."""
    means = [fmean(cluster) for cluster in clusters]
    if len(means) < 2:
        return Estimate(mean=fmean(means), low=None, high=None, scenarios=len(means))
    draw = random.Random(seed)
    cuts = quantiles((fmean(draw.choices(means, k=len(means))) for _ in range(RESAMPLES)), n=40)
    return Estimate(mean=fmean(means), low=cuts[0], high=cuts[-1], scenarios=len(means))


def scenarios_needed(difference: float, spread: float, power: float = 0.8) -> int:
    """To detect `difference` at the 5% level, where `spread` is the deviation of the scenarios' own differences."""
    normal = NormalDist()
    return max(2, math.ceil(((normal.inv_cdf(0.975) + normal.inv_cdf(power)) * spread / difference) ** 2))
