"""The rules that neuralnet lacks, in plain Python, from their papers and not from the core.

A rule is a generator. It is sent the error and the gradient at the point that it last yielded, and
yields the next point. A rule that ends the run itself returns the result.
"""

import math
from dataclasses import dataclass
from functools import partial


@dataclass(frozen=True)
class Settings:
    threshold: float = 0.01
    stepmax: int = 100_000
    rate_min: float = 1e-10
    rate_max: float = 0.1
    minus: float = 0.5
    plus: float = 1.2
    learningrate: float | None = None


def sign(value):
    return (value > 0) - (value < 0)


def add_in_order(terms):
    """Python's own `sum` compensates for rounding."""
    total = 0.0
    for term in terms:
        total += term
    return total


def first_rate(settings):
    return settings.learningrate or min(max(0.1, settings.rate_min), settings.rate_max)


def shrunk(rate, settings):
    return max(settings.minus * rate, settings.rate_min)


def adapted(rate, product, settings):
    """Bailey's Eq. 6, with its limits."""
    if product > 0:
        return min(settings.plus * rate, settings.rate_max)
    return shrunk(rate, settings) if product < 0 else rate


def all_adapted(rates, gradient, old_gradient, settings):
    return [
        adapted(rate, g * old, settings)
        for rate, g, old in zip(rates, gradient, old_gradient, strict=True)
    ]


def stepped(weights, rates, directions):
    return [w - rate * d for w, rate, d in zip(weights, rates, directions, strict=True)]


def arcprop(weights, settings):
    """Bailey's Figure 4. A rejection restores the error too."""
    rates = [first_rate(settings)] * len(weights)
    error, gradient = yield weights
    while True:
        trial = stepped(weights, rates, map(sign, gradient))
        trial_error, trial_gradient = yield trial
        if trial_error > error - settings.threshold * min(rates):
            if max(rates) <= settings.rate_min:
                return weights
            rates = [shrunk(rate, settings) for rate in rates]
        else:
            rates = all_adapted(rates, trial_gradient, gradient, settings)
            weights, error, gradient = trial, trial_error, trial_gradient


def grprop(equation, weights, settings, pivot="sag", delta=1e-6, correct="always"):
    """Bailey's Eq. 1, 3 or 4."""
    term = {1: lambda g: g, 3: abs, 4: lambda g: g * g}[equation]
    rates = [first_rate(settings)] * len(weights)
    old_gradient = [0.0] * len(weights)
    while True:
        _, gradient = yield weights
        rates = all_adapted(rates, gradient, old_gradient, settings)
        old_gradient = gradient

        moving = [m for m, g in enumerate(gradient) if g != 0]
        sizes = [abs(g) for g in gradient] if pivot == "sag" else rates
        last = min(moving, key=sizes.__getitem__)
        others = add_in_order(rates[m] * term(gradient[m]) for m in moving if m != last)
        plain_slope = -(others + rates[last] * term(gradient[last]))

        this_step = list(rates)
        if correct == "always" or plain_slope > -delta:
            numerator = others + delta if equation == 1 else others - delta
            this_step[last] = -numerator / term(gradient[last])
        weights = stepped(weights, this_step, gradient if equation == 4 else map(sign, gradient))


def irprop(backtracks, weights, settings):
    """Igel and Hüsken's iRprop+, which backtracks, and iRprop-."""
    rates = [first_rate(settings)] * len(weights)
    old_gradient = [0.0] * len(weights)
    moves = [0.0] * len(weights)
    old_error = math.inf
    while True:
        error, gradient = yield weights
        weights = list(weights)
        for i, g in enumerate(gradient):
            product = g * old_gradient[i]
            rates[i] = adapted(rates[i], product, settings)
            if product < 0:
                if backtracks and error > old_error:
                    weights[i] -= moves[i]
                old_gradient[i] = 0.0
            else:
                moves[i] = -sign(g) * rates[i]
                weights[i] += moves[i]
                old_gradient[i] = g
        old_error = error


def adaptive_rates(weights, settings, theta, kappa, phi, max_rate, mri=None, mrs=None):
    """Janét et al.'s Eq. 1 and 2 and, given `mri` and `mrs`, the shocks of their section 3."""
    first_rates = [settings.learningrate] * len(weights)
    rates = list(first_rates)
    averages = [0.0] * len(weights)
    old_error, epoch, last_shock = math.inf, 0, 0
    while True:
        error, gradient = yield weights
        if mri is not None and (
            error > old_error or (epoch - last_shock >= mri and old_error - error <= mrs)
        ):
            rates, last_shock = list(first_rates), epoch
        else:
            for i, g in enumerate(gradient):
                if g * averages[i] <= 0:
                    rates[i] *= phi
                elif rates[i] < max_rate:
                    rates[i] *= kappa
        averages = [theta * f + (1 - theta) * g for f, g in zip(averages, gradient, strict=True)]
        weights = stepped(weights, rates, gradient)
        old_error, epoch = error, epoch + 1


RULES = {
    "arcprop": arcprop,
    "grprop": partial(grprop, 1),
    "grprop-eq3": partial(grprop, 3),
    "grprop-eq4": partial(grprop, 4),
    "irprop+": partial(irprop, True),
    "irprop-": partial(irprop, False),
    "jacobs": adaptive_rates,
    "shocking": adaptive_rates,
}


def run(algorithm, objective, start, settings, control):
    """neuralnet's loop. Gives every point that was evaluated, the result and the outcome."""
    rule = RULES[algorithm](list(start), settings, **control)
    points = [next(rule)]
    while True:
        error, gradient = objective(points[-1])
        if not all(map(math.isfinite, [error, *gradient])):
            return points, points[-2], "non-finite"
        if max(map(abs, gradient)) <= settings.threshold:
            return points, points[-1], "threshold"
        if len(points) >= settings.stepmax:
            return points, points[-1], "stepmax"
        try:
            point = rule.send((error, gradient))
        except StopIteration as ending:
            return points, ending.value, "bracketed"
        if not all(map(math.isfinite, point)):
            return points, points[-1], "non-finite"
        points.append(point)
