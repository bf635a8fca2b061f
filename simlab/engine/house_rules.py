"""A designer's own rules, written as `WHEN: EFFECT AMOUNT TARGET` in a game's vocabulary.

A game declares its words once. Parsing, the plain words, `list` and the reference follow from that.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from simlab.engine.settings import Setting
from simlab.engine.tables import Column
from simlab.errors import Problems, SimlabError, unknown
from simlab.inputs import tables
from simlab.inputs.sheets import Cell
from simlab.inputs.text import fold

#: In one cell.
MAX_CLAUSES = 6
OPTIONAL = "may"
HOUSE_RULE = tables.Column("house_rule", ("house_rules", "houserule", "houserules"), required=False)
STOPPED_CHAIN = Column(
    "stopped_chain",
    "text",
    "A house rule that was stopped because effects kept setting it off; otherwise empty.",
)
_FORM = "Write WHEN: EFFECT AMOUNT, and join several with a semicolon."
_ADVICE = "`simlab list GAME` shows the vocabulary."
_NUMBER = re.compile(r"[-+]?[0-9]{1,9}")
_DASHES = {ord("\N{EN DASH}"): "-", ord("\N{FULLWIDTH COLON}"): ":"}


@dataclass(frozen=True)
class Word:
    """A trigger, whose meaning completes "This happens ...", or a target: who is affected."""

    name: str
    meaning: str


@dataclass(frozen=True)
class Effect:
    name: str
    #: A sentence with no capital or stop. It may hold {amount}, {s} for a plural, and {target}.
    meaning: str
    #: The least and the greatest amount. None if it takes none. An amount left out is 1.
    amounts: tuple[int, int] | None = None
    #: The names of the targets that it takes, the usual one first.
    targets: tuple[str, ...] = ()
    #: The names of the triggers that it goes with. Empty for all.
    triggers: tuple[str, ...] = ()

    def in_words(self, amount: int | str, target: str) -> str:
        words = self.meaning.replace("{s}", "" if amount in (1, -1) else "s")
        return words.replace("{amount}", str(amount)).replace("{target}", target)


class Clause(NamedTuple):
    when: Word
    effect: Effect
    #: 1 for an effect that takes none.
    amount: int
    #: None for an effect that takes none.
    target: Word | None
    is_optional: bool = False

    def __str__(self) -> str:
        """As it is stored, without what goes without saying."""
        words = [f"{self.when.name}:", *[OPTIONAL] * self.is_optional, self.effect.name]
        if self.effect.amounts:
            words.append(str(self.amount))
        if self.target and self.target.name != self.effect.targets[0]:
            words.append(self.target.name)
        return " ".join(words)

    @property
    def what_happens(self) -> str:
        words = self.effect.in_words(self.amount, self.target.meaning if self.target else "")
        return f"{words}, if the owner wishes" if self.is_optional else words

    @property
    def in_words(self) -> str:
        return f"{self.when.meaning}, {self.what_happens}"


@dataclass(frozen=True)
class Vocabulary:
    triggers: tuple[Word, ...]
    effects: tuple[Effect, ...]
    targets: tuple[Word, ...] = ()
    #: Whether `may` before an effect lets its owner decline it.
    has_optional_effects: bool = False

    def parse(self, text: str) -> tuple[Clause, ...]:
        """A cell's clauses. A clause without a trigger has that of the one before it."""
        if tables.is_blank(Cell(text.strip(), "")):
            return ()
        plain = text.translate(tables.PLAIN_SIGNS).translate(_DASHES)
        parts = [part.strip(" .") for part in re.split(r"[;\n]", plain) if part.strip(" .\r")]
        if len(parts) > MAX_CLAUSES:
            raise SimlabError(f"It has {len(parts)} effects; the limit is {MAX_CLAUSES}.")
        clauses: list[Clause] = []
        for part in parts:
            when, colon, what = part.rpartition(":")
            if not colon and not clauses:
                raise SimlabError(f"'{part[:60]}' does not say when it happens. {_FORM} {_ADVICE}")
            if ":" in when:
                raise SimlabError(f"'{part[:60]}' has two colons. {_FORM}")
            trigger = _named("trigger", when, self.triggers) if colon else clauses[-1].when
            clauses.append(self._clause(trigger, what.split()))
        return tuple(clauses)

    def refuse_misfit(self, clause: Clause) -> None:
        """A game's own further checks."""

    def _clause(self, when: Word, words: list[str]) -> Clause:
        is_optional = self.has_optional_effects and bool(words) and fold(words[0]) == OPTIONAL
        effect, rest = self._leading_effect(when, words[is_optional:])
        numbers = [word for word in rest if _NUMBER.fullmatch(word)]
        target = " ".join(word for word in rest if word not in numbers)
        if effect.triggers and when.name not in effect.triggers:
            fitting = ", ".join(effect.triggers)
            raise SimlabError(f"{effect.name} does not go with '{when.name}', but with: {fitting}.")
        clause = Clause(
            when, effect, _amount(effect, numbers), self._target(effect, target), is_optional
        )
        self.refuse_misfit(clause)
        return clause

    def _leading_effect(self, when: Word, words: list[str]) -> tuple[Effect, list[str]]:
        """Its name may have been typed as several words."""
        if not words:
            raise SimlabError(f"'{when.name}:' names no effect. {_FORM}")
        known = {fold(effect.name): effect for effect in self.effects}
        for length in range(len(words), 1, -1):
            if (name := fold(" ".join(words[:length]))) in known:
                return known[name], words[length:]
        return _named("effect", words[0], self.effects), words[1:]

    def _target(self, effect: Effect, name: str) -> Word | None:
        if name and not effect.targets:
            raise SimlabError(f"'{name[:60]}' cannot follow {effect.name}. {_FORM}")
        if not effect.targets:
            return None
        allowed = [target for target in self.targets if target.name in effect.targets]
        try:
            return _named(f"target of {effect.name}", name or effect.targets[0], allowed)
        except SimlabError as error:
            raise SimlabError(f"{error} An amount is a whole number in digits.") from None


_Named = TypeVar("_Named", Word, Effect)


def _named(what: str, name: str, known: Sequence[_Named]) -> _Named:
    for entry in known:
        if fold(entry.name) == fold(name):
            return entry
    raise unknown(what, name.strip()[:60], [entry.name for entry in known], _ADVICE)


def _amount(effect: Effect, numbers: list[str]) -> int:
    if effect.amounts is None:
        if numbers:
            raise SimlabError(f"{effect.name} takes no amount.")
        return 1
    low, high = effect.amounts
    amount = int(numbers[0]) if numbers else 1
    if len(numbers) > 1 or not low <= amount <= high:
        raise SimlabError(f"{effect.name} takes one amount, from {low} to {high}.")
    return amount


def text_of(clauses: Iterable[Clause]) -> str:
    return "; ".join(map(str, clauses))


def read_back(owner: str, clauses: Iterable[Clause]) -> str:
    """A line for `Game.house_rules`."""
    return f"{owner}: {'; '.join(clause.in_words for clause in clauses)}."


def read_cell(cell: Cell, vocabulary: Vocabulary, problems: Problems) -> str:
    """The cell's rule as it is stored; empty after noting a problem."""
    try:
        return text_of(vocabulary.parse(cell.multiline or cell.text))
    except SimlabError as error:
        problems.add(cell.where, str(error))
        return ""


@dataclass(frozen=True, kw_only=True)
class HouseRuleSetting(Setting):
    vocabulary: Vocabulary

    @property
    def allowed(self) -> str:
        return "a house rule"

    def parse(self, given: Any) -> str:
        try:
            return text_of(self.vocabulary.parse(str(given)))
        except SimlabError as error:
            raise SimlabError(f"{self.key}: {error}") from None


def house_rule_key(kind: str, owner: str) -> str:
    return f"{kind}.{fold(owner).replace('_', '-')}.{HOUSE_RULE.name}"
