"""TOML files, checked against a pydantic model, with errors in a designer's words."""

import re
import tomllib
from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from simlab.errors import Problems, SimlabError, suggestion
from simlab.inputs.text import fold, tidy

#: Text copied from a web page or a word processor brings these along.
_PASTED_SPACES = re.compile("[\u00a0\u2007\u202f\u200b\u3000]")
TWO_READINGS = "could be a decimal or thousands. Write it without the point"
_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.000")


def lowered(value: Any) -> Any:
    return tidy(value).casefold() if isinstance(value, str) else value


def folded(value: Any) -> Any:
    return fold(value) if isinstance(value, str) else value


def listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def could_be_thousands(value: Any) -> bool:
    """`10.000` is ten, or in half of Europe ten thousand."""
    return isinstance(value, str) and bool(_THOUSANDS.fullmatch(value))


def _decimal(text: str) -> Any:
    """Doubtful ones stay text, for whatever wants a whole number to refuse."""
    return text if could_be_thousands(text) else float(text)


def _plainly_a_number(value: Any) -> Any:
    if could_be_thousands(value):
        raise ValueError(f"{value} {TWO_READINGS}")
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return value


Name = Annotated[str, BeforeValidator(lowered)]
Whole = Annotated[int, BeforeValidator(_plainly_a_number)]


class Model(BaseModel):
    """A TOML table whose keys may be in any letter case. An unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        data = fold_keys(data)
        known = [field.alias or name for name, field in cls.model_fields.items()]
        strays = [key for key in data if key not in known]
        if strays and cls.model_config["extra"] == "forbid":
            complaints = (f"unknown key '{key}'. {suggestion(key, known)}" for key in strays)
            raise ValueError(" ".join(complaints))
        return data


def fold_keys(table: Any) -> Any:
    if not isinstance(table, dict):
        return table
    result = {fold(key): value for key, value in table.items()}
    if len(result) < len(table):
        names = [fold(key) for key in table]
        raise ValueError(f"'{max(names, key=names.count)}' is given twice, in two spellings")
    return result


def parse_toml(text: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text, parse_float=_decimal)
    except (ValueError, RecursionError) as error:
        if (plain := _PASTED_SPACES.sub(" ", text)) != text:
            return parse_toml(plain, name)
        at = re.search(r"at line (\d+)", str(error))
        hint, line = "", "".join(text.split("\n")[int(at[1]) - 1 :][:1]).strip() if at else ""
        if any(quote in text for quote in "\u201c\u201d\u2018\u2019"):
            hint = " It has curly quotes; TOML needs straight ones."
        elif "\\" in text:
            hint = " In paths, write / for each backslash."
        elif re.search(r"= *-?\d+,\d", line):
            hint = " Write decimals with a point, and lists in [brackets]."
        elif re.search(r"= *(?!true|false)[^\W\d]", line):
            hint = ' Put text in "quotes".'
        quoted = f" The line reads: {line[:80]}" if line else ""
        raise SimlabError(f"{name} is not valid TOML: {error}.{hint}{quoted}") from None


M = TypeVar("M", bound=BaseModel)


def validate(model: type[M], data: Any, name: str) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = Problems()
        for found in error.errors():
            place = " ".join(_steps(found["loc"]))
            message = found["msg"].removeprefix("Value error, ").replace("Input should", "should")
            message = message.partition(", unable to parse")[0]
            if found["type"] == "missing":
                message = "is missing"
            elif not isinstance(found["input"], dict) and found["type"] != "value_error":
                message += f", not {str(found['input'])[:60]!r}"
            problems.add(f"{name}, {place}" if place else name, message)
        problems.raise_if_any()
        raise


def _steps(location: tuple[int | str, ...]) -> Iterator[str]:
    for step in location:
        if isinstance(step, int):
            yield f"no. {step + 1}"
        elif "[" not in step:  # pydantic's name for a branch of a union
            yield step


def flatten(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as dotted keys, so that `rules.x = 1` and `"rules.x" = 1` mean the same."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat
