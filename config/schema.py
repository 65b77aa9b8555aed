"""What all of Podium's schemas share: strictness, readable errors, and the way a group is named."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

import orjson
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Discriminator, Tag, ValidationError

from podium.errors import PROBLEMS_SHOWN, ConfigurationError, suggest

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails


class Schema(BaseModel):
    """An immutable model that refuses unknown keys."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @classmethod
    def parse(cls, values: object) -> Self:
        """Validate `values`, with the same message through every interface."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            faults = [cls._describe(fault) for fault in error.errors()[:PROBLEMS_SHOWN]]
            raise ConfigurationError("\n".join(faults)) from None

    def changed(self, **keys: Any) -> Self:
        """A checked copy with other values for `keys`."""
        return self.parse({key: getattr(self, key) for key in self.model_fields_set} | keys)

    @classmethod
    def _describe(cls, fault: "ErrorDetails") -> str:
        path = [str(step) for step in fault["loc"] if not str(step).startswith("<")]
        if fault["type"] == "extra_forbidden":
            return f"Unknown key {'.'.join(path)!r}.{suggest(path[-1], cls.model_fields) if len(path) == 1 else ''}"
        message = fault["msg"].removeprefix("Value error, ").partition(", unable to parse")[0]
        if fault["type"] == "model_type":
            message = "Input should be an object of keys and values"
        return f"{'.'.join(path)}: {message}" if path else message


def read_json(path: str | Path) -> Any:
    """The contents of a configuration or grouping file."""
    try:
        return orjson.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ConfigurationError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise ConfigurationError(f"{Path(path).name} is not valid JSON in UTF-8: {error}.") from None


def _as_text(given: object) -> object:
    """An id or a bucket as a table's cell would read, though it comes from numpy or pandas: 7.0 is "7"."""
    if hasattr(given, "item") and getattr(given, "ndim", None) == 0:
        given = given.item()
    if isinstance(given, bool):
        return str(given).lower()
    return int(given) if isinstance(given, float) and given.is_integer() else given


def as_list(given: object) -> object:
    """One item is a list of one, and nothing an empty list."""
    if given is None:
        return ()
    return [given] if isinstance(given, str | Mapping | Schema) or not isinstance(given, Iterable) else given


def format_up_to(newest: int) -> Any:
    """The check on a file's version."""

    def refuse_newer(given: int) -> int:
        if given > newest:
            raise ValueError(f"format {given} is newer than this Podium, which reads {newest}. Upgrade Podium.")
        return given

    return AfterValidator(refuse_newer)


Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(as_list)]


class GroupReference(Schema):
    """A group, named in two parts."""

    property: str
    bucket: Text | None = None
    """A bucket's key, or a range of a number such as 18..29. Without it, all the property's buckets."""

    def __str__(self) -> str:
        return self.property if self.bucket is None else f"{self.property}={self.bucket}"


def _form_of_name(name: object) -> str:
    return "<object>" if isinstance(name, dict | GroupReference) else "<text>"


# "livesIn=Tokyo", "livesIn", "age=18..29" or {"property": "livesIn", "bucket": "Tokyo"}
GroupName = Annotated[
    Annotated[str, Tag("<text>")] | Annotated[GroupReference, Tag("<object>")], Discriminator(_form_of_name)
]
GroupNames = Annotated[tuple[GroupName, ...], BeforeValidator(as_list)]
