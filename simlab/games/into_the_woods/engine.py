"""Loads a set-up into the compiled game, and turns what it fills in into table rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from simlab.adapters.compiled.engine import INTERPRETED_SLOWDOWN, Batch, CompiledEngine
from simlab.adapters.compiled.leads import lead_columns
from simlab.adapters.registry import find_game, game_of
from simlab.compile.chance import identity
from simlab.compile.policies import Lineup
from simlab.engine.game import Components, Retelling
from simlab.engine.house_rules import STOPPED_CHAIN
from simlab.engine.person import Finished, Hosted, Person
from simlab.engine.records import fill
from simlab.engine.setup import Policy, Setup
from simlab.engine.tables import Named, Optional, Rows, result_rows
from simlab.games.into_the_woods import deck as decks
from simlab.games.into_the_woods import view
from simlab.games.into_the_woods.analysis.names import Names
from simlab.games.into_the_woods.analysis.retelling import Teller
from simlab.games.into_the_woods.components import stored_recipes
from simlab.games.into_the_woods.dealing import SECOND_GIFT
from simlab.games.into_the_woods.house_rules.loading import load_house_rules, numbered_rules
from simlab.games.into_the_woods.house_rules.own_effects import OwnEffects
from simlab.games.into_the_woods.limits import LEVELS, MAX_VARIANTS
from simlab.games.into_the_woods.protocol import RULES
from simlab.games.into_the_woods.state import FIRST_LEVEL_TAG, NOBODY, Happening
from simlab.games.into_the_woods.tables import COUNTS, GAME_COUNTS
from simlab.games.into_the_woods.view import Action
from simlab.inputs.text import fold
from simlab.players.roster import preset_policy

_PERMISSIONS = {
    "may_steal": Action.STEAL,
    "may_drink": Action.DRINK,
    "may_use_altar": Action.TAKE_AT_ALTAR,
    "may_store": Action.STORE,
}


class IntoTheWoodsEngine(CompiledEngine):
    def __init__(self, setup: Setup) -> None:
        setup = game_of(setup).as_played(setup)
        self.deck = decks.played_deck(setup)
        self.recipes = stored_recipes(setup.components["recipes"])
        self.ingredients = sorted({need for recipe in self.recipes for need in recipe.needs})
        for place, given in enumerate(decks.opening_cards(setup)):
            self.gift += (decks.card_index(self.deck, given) + 1) * SECOND_GIFT**place
        self.house_rules = numbered_rules(setup)
        file = setup.components.get("effects")
        self._own_effects = OwnEffects(file, game_of(setup).rules_digest) if file else None
        super().__init__(RULES, setup)
        if self._own_effects and not self._own_effects.compiled:
            self.compiled, self.slowdown = False, INTERPRETED_SLOWDOWN

    def steps(
        self,
        batch: Batch,
        lineup: Lineup | None = None,
        practice: Any = None,
        person: Person | None = None,
    ) -> Iterator[None]:
        for _ in super().steps(batch, lineup, practice, person):
            if self._own_effects:
                self._own_effects.raise_if_failed()
            yield

    def play(self, seed: int, deals: range, detail: bool) -> dict[str, Rows]:
        batch = self.batch(seed, deals)
        batch.session.state.keeps_events = detail
        logs = [_emptied(batch.session.log) for _ in self.steps(batch)]
        tables = self._result_tables(batch, deals)
        if detail:
            events, turns = (np.concatenate(parts) for parts in zip(*logs, strict=True))
            tables |= {"cards": self._card_rows(events), "turns": _turn_rows(turns)}
        return tables

    def retell(self, seed: int, deal: int, with_table: bool = False) -> Retelling:
        batch, teller = self._watched(seed, deal, with_table)
        return Retelling.of(teller.steps(_emptied(batch.session.log) for _ in self.steps(batch)))

    def host(self, person: Person, seed: int, deal: int) -> Iterator[Hosted]:
        """Hands lie face up, so a person may be told all that happens."""
        batch, teller = self._watched(seed, deal, with_table=True)

        def values_to(policy: Policy) -> list[float]:
            adviser = IntoTheWoodsEngine(replace(self.setup, lineup=(policy,)))
            return adviser.values_in(batch)[: batch.session.state.option_count]

        for _ in self.steps(batch, person=person):
            if person.is_asked:
                yield teller.question(values_to)
            else:
                yield teller.step(*_emptied(batch.session.log))
        yield Finished(self._result_tables(batch, range(deal, deal + 1)))

    def _watched(self, seed: int, deal: int, with_table: bool) -> tuple[Batch, Teller]:
        batch = self.batch(seed, range(deal, deal + 1))
        session = batch.session
        session.pauses_after_set_up = session.pauses_after_moves = True
        session.mind.explains = session.state.keeps_events = True
        names = Names([card.name for card in self.deck], self.recipes, self.house_rules)
        return batch, Teller(self.setup, names, batch, with_table)

    def forbidden_tags(self, policy: Policy) -> int:
        actions = [action for dial, action in _PERMISSIONS.items() if not policy.dials[dial]]
        levels = range(policy.dials["max_level"] + 1, LEVELS + 1)
        return sum(1 << bit for bit in (*actions, *(FIRST_LEVEL_TAG + level for level in levels)))

    def tag_bits(self, names: Sequence[str]) -> int:
        """A mechanism's tags are those that its ban forbids."""
        if not names:
            return 0
        game = game_of(self.setup)
        return self.forbidden_tags(game.forbidding(preset_policy(game, "random"), names))

    def load(self, state: Any) -> None:
        state.table.players = self.setup.players
        _load_rules(state.table.rules, self.setup)
        load_house_rules(state, self.setup, self.house_rules)
        if self._own_effects:
            self._own_effects.connect(state.box.house.own_effects)
        copies = [(face, n) for face, card in enumerate(self.deck) for n in range(card.copies)]
        fill(
            state.box,
            card_count=len(copies),
            cards=[self._code(face, index) for index, (face, _) in enumerate(copies)],
            identities=[identity(f"{fold(self.deck[face].name)}#{n}") for face, n in copies],
            recipe_count=len(self.recipes),
        )
        variants = sorted({identity(change) % MAX_VARIANTS for change in _changes(self.setup)})
        fill(state.box, variant_count=len(variants), variants=variants)
        for slot, recipe in zip(state.box.recipes, self.recipes, strict=False):
            needs = [self._ingredient_bit(need) for need in recipe.needs]
            fill(slot, needs=needs, identity=identity(fold(recipe.character)))

    def _ingredient_bit(self, ingredient: str) -> int:
        return 1 << (view.FIRST_INGREDIENT_BIT + self.ingredients.index(ingredient))

    def _code(self, face: int, index: int) -> int:
        card = self.deck[face]
        code = index << view.INDEX_SHIFT | (face + 1) << view.FACE_SHIFT
        code |= sum(1 << number for number in card.numbers)
        code |= view.POTION_BIT if card.type == "potion" else 0
        return code | (self._ingredient_bit(card.ingredient) if card.ingredient else 0)

    def _result_tables(self, batch: Batch, deals: range) -> dict[str, Rows]:
        rows, winner = batch.measured, batch.measured["winner"]
        seats, won = rows["seats"][:, : self.setup.players], winner != NOBODY
        tallies = seats["tally"]["of"]
        tables = result_rows(self.setup, deals, batch.results)
        tables["games"] |= {
            "winner_level": Optional(seats["level"][np.arange(len(rows)), winner], won),
            "margin": Optional(rows["margin"], won),
            **lead_columns(rows["race"]),
            **{c.name: tallies[:, :, Happening[h]].sum(axis=1) for h, c in GAME_COUNTS.items()},
            STOPPED_CHAIN.name: Named(
                rows["stopped_rule"],
                [f"'{clause}' of {owner.title}" for owner, clause in self.house_rules],
            ),
        }
        tables["players"] |= {
            "character": Named(seats["character"].ravel(), [r.character for r in self.recipes]),
            "final_level": seats["level"].ravel(),
            **{c.name: tallies[:, :, Happening[h]].ravel() for h, c in COUNTS.items()},
            "effects": tallies[:, :, Happening.EFFECT].ravel(),
        }
        return tables

    def _card_rows(self, events: Any) -> Rows:
        events = events[events["card"] != view.NO_CARD]
        return {
            "deal": events["deal"],
            "turn": events["turn"],
            "seat": events["seat"] + 1,
            "card": Named(view.face(events["card"]) - 1, [card.name for card in self.deck]),
            "event": Named(events["happening"], [kind.name.lower() for kind in Happening]),
            "target_seat": Optional(events["other"] + 1, events["other"] != NOBODY),
        }


def _changes(setup: Setup) -> Iterator[str]:
    """How the rules and cards differ from the shipped ones."""
    game = game_of(setup)
    for setting in game.settings(setup.components):
        value = setup.settings[setting.key]
        if value != setting.default and setting.key not in game.ignored_by_learners:
            yield f"{setting.key}={value}"
    for key, shipped in _shipped_components().items():
        if setup.components[key].text != shipped.text:
            yield setup.components[key].digest


@cache
def _shipped_components() -> Components:
    return find_game("into-the-woods").load_components({})


def _emptied(log: Any) -> tuple[Any, Any]:
    """The events and turns since the last pause."""
    noted = log.events[: log.event_count].copy(), log.turns[: log.turn_count].copy()
    log.event_count = log.turn_count = 0
    return noted


def _turn_rows(turns: Any) -> Rows:
    plain = ("deal", "level", "start", "end", "steps", "blocked", "hand_size")
    return {"turn": turns["number"], "seat": turns["seat"] + 1} | {c: turns[c] for c in plain}


def _load_rules(rules: Any, setup: Setup) -> None:
    """Each field takes the setting of its name, unless it is worked out from others."""
    setting = {key.removeprefix("rules."): value for key, value in setup.settings.items()}
    levels = range(1, LEVELS + 1)
    values = setting | {
        "lap": 2 * setting["board_length"],
        "hand_limit": [0, *(setting[f"hand_limit_{level}"] for level in levels)],
        "each_needed": [0, *(decks.needed(setup, level)[0] for level in levels)],
        "total_needed": [0, *(decks.needed(setup, level)[1] for level in levels)],
        "cards_per_square": decks.cards_per_square(setup),
        "opening_hand": decks.opening_hand(setup),
        "cumulative_traits": setting["traits"] == "cumulative",
        "blocking_in_village": setting["blocking"] == "everywhere",
        "refill_at_once": setting["village_passing"] == "at_once",
    }
    fill(rules, **{field: _as_number(field, values[field]) for field in rules.dtype.names})


def _as_number(field: str, value: Any) -> Any:
    """A choice among words has an enum of its name: win_check=on_arrival is WinCheck.ON_ARRIVAL."""
    if not isinstance(value, str):
        return value
    choices = getattr(view, field.title().replace("_", ""))
    return choices[value.upper()]
