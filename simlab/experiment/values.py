"""Lists and ranges of values, as sweeps and tuning take them."""

import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product
from typing import Any

from simlab.engine.house_rules import HouseRuleSetting
from simlab.engine.settings import Setting, Value
from simlab.errors import SimlabError
from simlab.inputs.name_lists import rejoined, split_list

MAX_VALUES = 2000
_NUMBER = r"(-?(?:[0-9]{1,18}(?:\.[0-9]{1,12})?|\.[0-9]{1,12}))"
_RANGE = re.compile(rf"{_NUMBER}(?:\.\.|:){_NUMBER}(?::{_NUMBER})?")


def values_of(setting: Setting, given: Any, names: Sequence[str] = ()) -> list[Value]:
    """From a list, `a,b,c`, `low..high`, `low..high:step`, or `all` for a choice.

    A house rule may have a range in place of an amount. `names` may hold commas.
    """
    items = (
        given
        if isinstance(given, list)
        else rejoined(split_list(str(given)), [*setting.choices, *names])
    )
    values: list[Value] = []
    for item in items:
        text = str(item).replace(" ", "")
        if text.casefold() == "all" and (setting.choices or isinstance(setting.default, bool)):
            values += setting.choices or (True, False)
        elif (match := _RANGE.fullmatch(text)) and not isinstance(setting.default, str):
            values += [setting.parse(number) for number in _steps(setting.key, *match.groups())]
        elif isinstance(setting, HouseRuleSetting):
            values += map(setting.parse, _with_each_amount(setting.key, str(item)))
        else:
            values.append(setting.parse(item))
    if not values:
        raise SimlabError(f"{setting.key} has no values to try.")
    return list(dict.fromkeys(values))


def _with_each_amount(key: str, rule: str) -> Iterator[str]:
    words = [
        _steps(key, *match.groups()) if (match := _RANGE.fullmatch(word)) else [word]
        for word in re.split(r"([\s;])", rule)
    ]
    if math.prod(map(len, words)) > MAX_VALUES:
        raise SimlabError(f"{key} would take more than the limit of {MAX_VALUES:,} values.")
    return ("".join(map(str, chosen)) for chosen in product(*words))


def _steps(key: str, first: str, last: str, step: str | None) -> list[Decimal]:
    low, high, stride = Decimal(first), Decimal(last), Decimal(step or 1)
    if stride <= 0 or high < low:
        raise SimlabError(f"{key}: a range runs upwards, as in 2..6 or 0..1:0.25.")
    count = int((high - low) / stride) + 1
    if count > MAX_VALUES:
        raise SimlabError(f"{key} would take {count:,} values; the limit is {MAX_VALUES:,}.")
    return [low + stride * index for index in range(count)]


def bounds_of(key: str, given: Any) -> tuple[float, float]:
    """From `low..high`, `<high`, `>low` or a list of two. `2%` is 0.02."""
    text = "..".join(map(str, given)) if isinstance(given, list) else str(given).replace(" ", "")
    scale = 100 if "%" in text else 1
    text = text.replace("%", "")
    if match := re.fullmatch(rf"([<>])=?{_NUMBER}", text):
        bound = float(match[2]) / scale
        return (-math.inf, bound) if match[1] == "<" else (bound, math.inf)
    if (match := _RANGE.fullmatch(text)) and not match[3] and float(match[1]) <= float(match[2]):
        return float(match[1]) / scale, float(match[2]) / scale
    raise SimlabError(
        f"The goal for {key} must be a range, like 9..13, <2% or >0.4, not '{given}'."
    )
