"""The `cover` goal: the weights of Definition 3.6 and the coverage of Definition 3.7."""

import numpy as np

from podium.config.configuration import Configuration
from podium.errors import ConfigurationError
from podium.grouping.index import GroupIndex, Mask
from podium.selection.score import Score, Slots

FRACTIONAL_SCALE = 10_000


def cover_score(index: GroupIndex, configuration: Configuration, scored: Mask, seats: int) -> Score:
    """Weights and required counts come from the whole population, whatever the filters (Example 6.4)."""
    count = len(index.sizes)
    sizes = np.append(index.sizes, 0)  # the last slot, which stands for unknown, counts for nothing
    weights = sizes if configuration.weights in (None, "lbs") else np.minimum(sizes, 1)
    required = np.ones_like(sizes)
    if configuration.coverage == "prop":
        required = np.maximum(seats * sizes // index.population, 1)

    custom = {group: index.descriptions[group][0] for group in index.custom_groups.tolist() if scored[group]}
    own_weights = {group: each.weight for group, each in custom.items() if each.weight is not None}
    if own_weights and configuration.weights == "ebs":
        raise ConfigurationError(
            f"The custom group {custom[min(own_weights)].name!r} has its own weight, which ebs cannot rank. "
            "Use lbs or iden, or ignore that group."
        )
    scale = 1 if all(float(weight).is_integer() for weight in own_weights.values()) else FRACTIONAL_SCALE
    weights = weights * scale
    for group, weight in own_weights.items():
        weights[group] = round(weight * scale)
    for group, each in custom.items():
        if each.required is not None:
            required[group] = each.required
    weights[:count] *= scored

    slots = Slots(np.arange(count), np.full(count, count), count, count + 1)
    return Score(slots, weights, required, scale=scale, ranked=configuration.weights == "ebs")
