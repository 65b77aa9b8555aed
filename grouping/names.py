"""From the names that users type to groups: "livesIn=Tokyo", "livesIn", "age=18..29"."""

import math
import re
from typing import NamedTuple

from podium.config.schema import GroupName, GroupReference
from podium.errors import ConfigurationError, suggest
from podium.grouping.index import GroupIndex

_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_RANGE = re.compile(rf"(?=.*\d)\s*({_NUMBER})?\s*\.\.\s*({_NUMBER})?\s*", re.ASCII)
_SPELLINGS = {"true": "yes", "false": "no"}
_LISTED = 12


class Named(NamedTuple):
    """What a name stands for: groups of a property, or a range of a column of numbers."""

    property: str
    bucket: str | None
    """None where the property was named alone."""
    groups: tuple[int, ...] = ()
    limits: tuple[float, float] | None = None
    """A range's ends, both included."""

    def __str__(self) -> str:
        return self.property if self.bucket is None else f"{self.property}={self.bucket}"


def resolve(index: GroupIndex, name: GroupName) -> Named:
    """Exact names win; otherwise case and outer spaces do not matter."""
    readings = [(name.property, name.bucket)] if isinstance(name, GroupReference) else _readings(name)
    for property_name, bucket in readings:
        if property_name in index.property_numbers:
            return _in_property(index, index.property_numbers[property_name], bucket)
    folded = {_fold(known): number for known, number in index.property_numbers.items()}
    for property_name, bucket in readings:
        if _fold(property_name) in folded:
            return _in_property(index, folded[_fold(property_name)], bucket)
    for property_name, bucket in readings:
        if options := options_of(index, property_name):
            return _in_options(index, property_name, options, bucket)
    property_name, bucket = readings[0]
    if limits := _limits(property_name, bucket):
        return Named(property_name, bucket, limits=limits)
    raise ConfigurationError(
        f"Unknown group {str(name)!r}: there is no property {property_name!r}."
        + (suggest(property_name, index.property_numbers) or " Inspect the dataset to see its groups."),
        code="unknown_group",
    )


def find_groups(index: GroupIndex, name: GroupName) -> list[int]:
    """The groups that `name` stands for, where a range will not do."""
    named = resolve(index, name)
    if named.limits:
        raise ConfigurationError(
            f"{str(named)!r} is a range, and only filters and quotas take ranges. Name one of the property's buckets.",
            code="unknown_group",
        )
    return list(named.groups)


def options_of(index: GroupIndex, column: str) -> dict[str, int]:
    """A multi-select column's options, with the number of each one's property."""
    prefix = f"{column.strip()}: "
    return {
        name.removeprefix(prefix): number
        for name, number in index.property_numbers.items()
        if name.startswith(prefix) and index.properties[number].kind == "boolean"
    }


def _fold(text: str) -> str:
    return " ".join(text.split()).casefold()


def _readings(name: str) -> list[tuple[str, str | None]]:
    """A property or a bucket may itself hold "=", so each one is a possible divider."""
    dividers = [found.start() for found in re.finditer("=", name)][:_LISTED]
    return [*((name[:at], name[at + 1 :]) for at in dividers), (name, None)]


def _limits(property_name: str, bucket: str | None) -> tuple[float, float] | None:
    if bucket is None or len(bucket) > 100 or not (found := _RANGE.fullmatch(bucket)):
        return None
    low, high = float(found[1] or -math.inf), float(found[2] or math.inf)
    if low > high:
        raise ConfigurationError(f"The range {bucket!r} of {property_name!r} runs backwards. Put the lower end first.")
    return low, high


def _in_property(index: GroupIndex, number: int, bucket: str | None) -> Named:
    described, groups = index.properties[number], index.groups_of_property(number).tolist()
    if bucket is None:
        return Named(described.name, None, tuple(groups))
    keys = [each.key for each in described.buckets]
    if bucket in keys:
        return Named(described.name, bucket, (groups[keys.index(bucket)],))
    spellings = {_fold(each.text): at for at, each in enumerate(described.buckets)}
    spellings |= {_fold(key): at for at, key in enumerate(keys)}
    for wanted in (_fold(bucket), _SPELLINGS.get(_fold(bucket))):
        if wanted in spellings:
            return Named(described.name, keys[spellings[wanted]], (groups[spellings[wanted]],))
    if limits := _limits(described.name, bucket):
        return Named(described.name, bucket.strip(), limits=limits)
    remedy = " A range is written 18..29." if described.kind == "number" else ""
    raise _unknown_bucket(described.name, bucket, keys, remedy)


def _in_options(index: GroupIndex, column: str, options: dict[str, int], option: str | None) -> Named:
    if option is None:
        groups = (group for number in options.values() for group in index.groups_of_property(number).tolist())
        return Named(column, None, tuple(groups))
    for known, number in options.items():
        if _fold(known) == _fold(option):
            return Named(column, known, _in_property(index, number, "yes").groups)
    raise _unknown_bucket(column, option, list(options), "")


def _unknown_bucket(property_name: str, bucket: str, keys: list[str], remedy: str) -> ConfigurationError:
    nearest = suggest(bucket, keys)
    listed = f" Its buckets are {', '.join(map(repr, keys[:_LISTED]))}{', …' if len(keys) > _LISTED else '.'}"
    return ConfigurationError(
        f"Unknown group {f'{property_name}={bucket}'!r}: nobody has that value of {property_name!r}."
        f"{nearest or listed}{remedy}",
        code="unknown_group",
        **({} if nearest or remedy else {"absent": True}),
    )
