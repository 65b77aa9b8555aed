"""The ways into the Selection Module."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from podium.config.configuration import Configuration
from podium.config.schema import read_json
from podium.grouping.dataset import Dataset
from podium.grouping.index import People
from podium.grouping.load import PeopleSource, load
from podium.selection.instance import Instance
from podium.selection.panel import Panel
from podium.selection.quota_table import read_quotas
from podium.selection.search import in_greedy_order, search

ConfigurationSource = Configuration | Mapping[str, Any] | str | os.PathLike[str] | None


def select(source: PeopleSource, configuration: ConfigurationSource = None, **keys: Any) -> Panel:
    """Pick a panel from `source`, which is anything that `podium.load` takes or returns.

    `configuration` is a Configuration, a dict or a JSON file. Keywords set its keys. `quotas` may be a table.
    """
    configuration = configure(configuration, **keys)
    instance = Instance(load(source), configuration)
    return Panel(instance, search(instance))


def configure(configuration: ConfigurationSource = None, **keys: Any) -> Configuration:
    if not isinstance(keys.get("quotas"), list | tuple | Mapping | None):
        keys["quotas"] = read_quotas(keys["quotas"])
    if configuration is None:
        return Configuration.parse(keys)
    if not isinstance(configuration, Configuration):
        is_file = isinstance(configuration, str | os.PathLike)
        configuration = Configuration.parse(read_json(str(configuration)) if is_file else configuration)
    return configuration.changed(**keys) if keys else configuration


def check(dataset: Dataset, configuration: Configuration) -> None:
    """Raise what `select` would for names, contradictions and size, without searching."""
    Instance(dataset, configuration)


def assess(dataset: Dataset, configuration: Configuration, people: Sequence[int] | People) -> Panel:
    """Explain a panel that was chosen before, or in another way. It should have the configuration's size."""
    instance = Instance(dataset, configuration)
    return Panel(instance, in_greedy_order(instance, [int(person) for person in people]))
