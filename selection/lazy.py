"""Attributes that are computed on first use."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cached_property
from typing import Any, TypeVar

Value = TypeVar("Value")


def lazy(compute: Callable[[Any], Value]) -> cached_property[Value]:
    """Python 3.11's cached_property has one lock for all instances, so one slow proof would hold up every request."""
    attribute = cached_property(compute)
    vars(attribute)["lock"] = nullcontext()
    return attribute
