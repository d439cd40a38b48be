"""A system's typed settings, and the one description of them that forms and commands share."""

from collections.abc import Collection, Mapping, Set
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from modeling.errors import InputError


@dataclass(frozen=True)
class Option:
    name: str
    title: str
    description: str
    type: str  # as JSON Schema names it
    default: Any
    minimum: float | None
    maximum: float | None
    choices: list[Any] | None
    operator_only: bool
    kind: str  # the one kind of summary that it bears on, or empty for all
    names_model: bool  # web users choose among the models that the operator allows
    trains: bool  # it shapes the weights, so a checkpoint fixes it
    is_detail: bool  # forms fold it away


def operator_field(default: str, *, title: str, description: str) -> Any:
    """Declare a setting that names a model, folder or address, which no web user may choose."""
    return Field(
        default, title=title, description=description, json_schema_extra={"operator_only": True}
    )


def setting(
    default: Any,
    title: str,
    description: str,
    *,
    within: tuple[float, float] | None = None,
    **marks: Any,
) -> Any:
    """Declare a setting. Its marks are fields of `Option`, such as `kind` or `trains`."""
    lowest, highest = within or (None, None)
    return Field(
        default,
        title=title,
        description=description,
        ge=lowest,
        le=highest,
        json_schema_extra=marks,
    )


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def options(cls, kinds: Set[str] | None = None) -> list[Option]:
        """Describe the settings, or only those that bear on these kinds of summary."""
        found = [_option(*item) for item in cls.model_json_schema()["properties"].items()]
        return [option for option in found if kinds is None or option.kind in {"", *kinds}]

    def values_for(self, kinds: Set[str]) -> dict[str, Any]:
        """Return the settings that bear on these kinds of summary, as JSON values."""
        return self.model_dump(mode="json", include={option.name for option in self.options(kinds)})

    def check_for(self, kinds: Set[str]) -> None:
        """Refuse a setting that was given, and would do nothing for these kinds of summary."""
        usable = [option.name for option in self.options(kinds)]
        if idle := sorted(self.model_fields_set.difference(usable)):
            raise InputError(
                f"The setting {idle[0]} does not apply to this dataset. "
                f"These do: {', '.join(usable) or 'none'}."
            )

    @classmethod
    def parse(
        cls, values: Mapping[str, Any], *, from_operator: bool = False, models: Collection[str] = ()
    ) -> Self:
        """Check values, which may still be text. Only the command line speaks for the operator.

        Anyone else chooses among `models`, and gets a default model only if it is one of them.
        """
        if not from_operator:
            for option in cls.options():
                _check_allowed(option, values, models)
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            name = ".".join(map(str, fault["loc"]))
            if fault["type"] == "extra_forbidden":
                known = ", ".join(cls.model_fields) or "none"
                raise InputError(f"This system has no setting {name}. It has: {known}.") from None
            place = f"Setting {name}" if name else "Settings"
            raise InputError(f"{place}: {fault['msg']}.") from None


def _check_allowed(option: Option, values: Mapping[str, Any], models: Collection[str]) -> None:
    if option.operator_only and option.name in values:
        raise InputError(f"The setting {option.name} can be given only by command.")
    if option.names_model and (model := values.get(option.name, option.default)) not in [*models]:
        raise InputError(
            f"The model {model!r} is not one that this site's operator allows. "
            f"Allowed: {', '.join(models) or 'none'}."
        )


def _option(name: str, schema: dict[str, Any]) -> Option:
    # `int | None` is written as a choice of two types, with the limits on the first.
    schema = schema | schema.get("anyOf", [{}])[0]
    return Option(
        name=name,
        title=schema["title"],
        description=schema.get("description", ""),
        type=schema["type"],
        default=schema.get("default"),
        minimum=schema.get("minimum"),
        maximum=schema.get("maximum"),
        choices=schema.get("enum"),
        operator_only=schema.get("operator_only", False),
        kind=schema.get("kind", ""),
        names_model=schema.get("names_model", False),
        trains=schema.get("trains", False),
        is_detail=schema.get("is_detail", False),
    )
