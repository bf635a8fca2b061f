"""A setting declares its default, range and meaning once; checks, `list` and docs follow."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from simlab.errors import SimlabError, suggestion, unknown
from simlab.inputs.text import fold
from simlab.inputs.toml import TWO_READINGS, could_be_thousands

Value = bool | int | float | str
_TRUTHS = {"true": True, "yes": True, "on": True, "1": True}
_TRUTHS |= {"false": False, "no": False, "off": False, "0": False}
_LARGEST = 10**9


@dataclass(frozen=True)
class Setting:
    """Something a designer may change. Its type is that of its default."""

    key: str
    default: Value
    meaning: str = ""
    low: float = -_LARGEST
    high: float = _LARGEST
    choices: tuple[str, ...] = ()
    #: Other credible readings of the rulebook. `simlab robust` tries each.
    readings: tuple[Value, ...] = ()
    #: If the default is an assumption: the least and most that it could well be. `simlab robust`
    #: tries both. A policy whose dial is not at the default has its range in proportion.
    plausible: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if self.plausible is None:
            return
        ends = tuple(self.plausible) if isinstance(self.plausible, tuple | list) else ()
        are_numbers = len(ends) == 2 and all(map(is_number, (self.default, *ends)))
        if not are_numbers or not self.low <= ends[0] <= ends[1] <= self.high:
            raise SimlabError(
                f"The plausible range of {self.key} must be two of its allowed numbers, the "
                f"smaller first, not {self.plausible!r}."
            )
        object.__setattr__(self, "plausible", ends)  # a list could not be hashed

    @property
    def allowed(self) -> str:
        if self.choices:
            return ", ".join(self.choices)
        if isinstance(self.default, bool):
            return "true, false"
        if isinstance(self.default, str):
            return "a path" if self.key.startswith("components.") else "text"
        if (self.low, self.high) == (-_LARGEST, _LARGEST):
            return "any number"
        return f"{self.low:g} to {self.high:g}"

    def parse(self, given: Any) -> Value:
        """The value for what was typed on the command line or written in a file."""
        text = str(given).strip()
        if self.choices:
            for option in self.choices:
                if fold(option) == fold(text):
                    return option
            raise SimlabError(f"{self.key} cannot be '{text}'. {suggestion(text, self.choices)}")
        if isinstance(self.default, bool):
            if text.casefold() not in _TRUTHS:
                raise SimlabError(f"{self.key} must be true or false, not '{text}'.")
            return _TRUTHS[text.casefold()]
        if isinstance(self.default, str):
            return text
        return self._number(text)

    def with_default(self, given: Any) -> "Setting":
        default = self.parse(given)
        if self.plausible is None:
            return replace(self, default=default)
        low, high = (
            self.in_step(end, float(self.default), float(default)) for end in self.plausible
        )
        return replace(self, default=default, plausible=(min(low, high), max(low, high)))

    def in_step(self, value: float, before: float, after: float) -> float:
        """The allowed value that is to `after` as `value` is to `before`."""
        moved = value * after / before if before else value + after
        moved = min(self.high, max(self.low, moved))
        return round(moved) if isinstance(self.default, int) else float(show(float(moved)))

    def _number(self, text: str) -> int | float:
        whole = isinstance(self.default, int)
        if whole and could_be_thousands(text):
            raise SimlabError(f"{self.key}: {text} {TWO_READINGS}.")
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not self.low <= number <= self.high or (whole and not number.is_integer()):
            kind = "a whole number" if whole else "a number"
            if (
                self.allowed == "any number"
                and math.isfinite(number)
                and not number.is_integer()
                and whole
            ):
                raise SimlabError(
                    f"{self.key} takes whole numbers, as its default is one. For fractions such as "
                    f"{text}, write that default as {self.default}.0."
                )
            raise SimlabError(
                f"{self.key} must be {kind} from {self.low:g} to {self.high:g}, not '{text}'."
            )
        return int(number) if whole else number


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def reading(key: str, meaning: str, default: str, *others: str) -> Setting:
    """A point on which the rulebook can be read in several ways."""
    return Setting(key, default, meaning, choices=(default, *others), readings=others)


def find_setting(key: str, settings: Iterable[Setting], what: str = "setting") -> Setting:
    known = {fold(setting.key): setting for setting in settings}
    if fold(key) not in known:
        keys = [setting.key for setting in known.values()]
        raise unknown(what, key, keys, "`simlab list GAME` shows them all.")
    return known[fold(key)]


def resolve(
    settings: Iterable[Setting], given: Mapping[str, Any], what: str = "setting"
) -> dict[str, Value]:
    """Every setting's value: the given one, checked, or else its default."""
    settings = list(settings)
    values = {setting.key: setting.default for setting in settings}
    for key, value in given.items():
        setting = find_setting(key, settings, what)
        values[setting.key] = setting.parse(value)
    return values


def show(value: Any) -> str:
    """A value as it would be typed."""
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def copies_key(card: str) -> str:
    return f"copies.{fold(card).replace('_', '-')}"


def copies_setting(card: str, copies: int, most: int) -> Setting:
    return Setting(copies_key(card), copies, f"Copies of the card {card}.", 0, most)
