"""Into the Woods as the runner and the studies see it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simlab.engine.game import Components, Engine, Game, Idle, StudiedCard
from simlab.engine.house_rules import Vocabulary, house_rule_key
from simlab.engine.orders import ordered_tags
from simlab.engine.policy_file import is_shared, shipped_presets
from simlab.engine.settings import Setting, Value, copies_setting
from simlab.engine.setup import Setup, Source
from simlab.engine.tables import Table
from simlab.errors import unknown
from simlab.games.into_the_woods import RULES_DIGEST, deck, settings
from simlab.games.into_the_woods import components as lists
from simlab.games.into_the_woods.generator import generate_deck
from simlab.games.into_the_woods.house_rules import settings as house
from simlab.games.into_the_woods.house_rules.vocabulary import vocabulary
from simlab.games.into_the_woods.idle_settings import idle_settings
from simlab.games.into_the_woods.limits import LEVELS, MAX_CARDS
from simlab.games.into_the_woods.tables import TABLES
from simlab.inputs.quoted_names import text_of
from simlab.notices import notice_once
from simlab.players.roster import learned_effort, with_shared_players
from simlab.players.search import simulations_per_round

#: The most cards in a hand, and in the woods, that the built-in planner sees one by one.
PLANNED_HAND, PLANNED_WOODS = 4, 62
_PLANNER_CAVEAT = (
    "The built-in scripted policies search further ahead with two players than with more, so part "
    "of any difference between player counts is theirs."
)


class IntoTheWoods(Game):
    name = "into-the-woods"
    title = "Into the Woods"
    player_counts = (2, 3, 4)
    house_player_counts = (5, 6)
    default_policy = "learned"
    can_redraw = True
    why_no_person = ""
    default_games = 10_000
    caveats = ("Players are bots, not people.",)
    component_settings = settings.COMPONENTS
    dials = settings.DIALS
    restrictions = settings.RESTRICTIONS
    ladder = (
        *("random", "human", "runner", "blocker", "meddler", "thief", "adaptive", "lookahead"),
        *("casual", "learned", "strong"),
    )
    skill_ladder = ("random", "careless", "adaptive", "lookahead")
    yardsticks = ("adaptive",)
    fixed_plans = ("human", "runner", "blocker", "meddler", "thief")
    other_policies = ("casual", "strong", "adaptive", "meddler")
    compiled = True
    # A seat's start is only another position, of the kind that a learner judges all the time.
    ignored_by_learners = ("study.opening_card", "rules.max_rounds", *(s.key for s in house.SEATS))
    learners = 8
    generated = ("deck",)

    @property
    def tables(self) -> Mapping[str, Table]:
        return TABLES

    @property
    def rules_digest(self) -> str:
        return RULES_DIGEST

    def settings(self, components: Components) -> Sequence[Setting]:
        cards = lists.stored_deck(components["deck"])
        copies = [copies_setting(card.name, card.copies, MAX_CARDS) for card in cards]
        house_rules = [*house.LAST_ROUND, *house.SEATS, *house.effect_settings(components)]
        return [*settings.READINGS, *settings.NUMBERS, *copies, *house_rules, *settings.STUDY]

    def vocabulary(self, components: Components) -> Vocabulary:
        return vocabulary(components.get("effects"))

    def house_rules(self, setup: Setup) -> list[str]:
        lines = house.in_words(setup)
        if setup.players in self.house_player_counts:
            lines.insert(0, f"There are {setup.players} players, more than the rulebook allows.")
        return lines

    def presets(self) -> Mapping[str, tuple[Source, Mapping[str, Any]]]:
        return with_shared_players(shipped_presets(self.name), self.learners)

    def engine(self, setup: Setup) -> Engine:
        # Imported late: Numba is slow to load, and reading a run does not need it.
        from simlab.games.into_the_woods.engine import IntoTheWoodsEngine

        return IntoTheWoodsEngine(setup)

    def load_components(self, paths: Mapping[str, Path]) -> dict[str, Source]:
        return lists.load(paths)

    def complete(self, setup: Setup) -> Setup:
        house.check(setup)
        deck.check_deal(setup)
        known = [restriction.name for restriction in self.restrictions]
        for name in ordered_tags(setup):
            if name not in known:
                raise unknown("mechanism", name, known)
        return setup

    def warnings(self, setup: Setup) -> list[str]:
        found = [
            f"{character} cannot win: the deck lacks the ingredients."
            for character in deck.hopeless_characters(setup)
        ]
        found += _unseen_house_rules(setup)
        if any(policy.source.name == "planner.py" for policy in setup.lineup):
            found += [_PLANNER_CAVEAT, *_blind_spots(setup)]
        if any(is_shared(policy.source) for policy in setup.lineup):
            found.append("simlab's own players do not bluff, make deals or hold grudges.")
        for policy in setup.lineup:
            if is_shared(policy.source) and (policy.dials["rollouts"] or policy.dials["doubt"]):
                found.append(f"The dials rollouts and doubt do nothing for '{policy.name}'.")
        return found

    def idle_settings(self, setup: Setup) -> list[Idle]:
        return idle_settings(setup)

    def seconds_per_game(self, setup: Setup) -> float:
        rollouts = max(policy.dials.get("rollouts", 0) for policy in setup.lineup)
        plain = 5e-4 if setup.players == 2 else 5e-5  # the planner searches further in a duel
        learning = 2e-3 * learned_effort(setup, self.can_redraw)
        searching = 5e-5 * simulations_per_round(setup)
        return plain * (1 + 30 * rollouts) + learning + searching

    def shipped_weights(self, players: int) -> Path | None:
        # More players need other recipes, so they always train. They start from those of four.
        path = Path(__file__).parent / "weights" / f"{min(players, max(self.player_counts))}.npz"
        return path if path.exists() else None

    def studied_cards(self, setup: Setup) -> list[StudiedCard]:
        return [
            StudiedCard(card.name, True, False, card.copies, self._can_be_junk(setup, card))
            for card in deck.played_deck(setup)
            if card.copies
        ]

    def _can_be_junk(self, setup: Setup, card: lists.Card) -> bool:
        has_rule = setup.settings[house_rule_key("card", card.name)]
        if card.type not in ("ingredient", "potion") and not has_rule:
            return False
        changed = replace(setup, settings={**setup.settings, **self.replacing(card.name)})
        if hopeless := deck.hopeless_characters(changed):
            notice_once(f"{card.name} is not tried as junk: {hopeless[0]} could not win.")
        return not hopeless

    def giving(self, cards: Sequence[str]) -> Mapping[str, Value]:
        return {"study.opening_card": text_of(cards)} if cards else {}

    def replacing(self, card: str) -> Mapping[str, Value]:
        return {"study.junk_card": card}

    def generate(self, kind: str, seed: int, components: Components) -> dict[str, Source]:
        return generate_deck(seed)


def _unseen_house_rules(setup: Setup) -> Iterator[str]:
    scripted = [
        policy.name
        for policy in setup.lineup
        if not is_shared(policy.source) and policy.source.name != "random_choice.py"
    ]
    if not scripted:
        return
    names = ", ".join(dict.fromkeys(scripted))
    if house.owners(setup):
        yield (
            f"Scripted policies ({names}) cannot see house-rule effects. They take a longer move "
            "when it is offered, but do not plan for an effect or seek its card. The built-in ones "
            "decline optional effects, and aim the others at random. So a rule may be worth more "
            "than shown: ask --policies learned."
        )
    if setup.settings["rules.finish_round"]:
        yield (
            f"Scripted policies ({names}) cannot see that the round is played out: they come home "
            "as soon as they can, whatever the tie-break."
        )


def _blind_spots(setup: Setup) -> Iterator[str]:
    hands = (setup.settings[f"rules.hand_limit_{level}"] for level in range(1, LEVELS + 1))
    if max(hands) > PLANNED_HAND:
        yield "The built-in policies plan only roughly with hands of more than four cards."
    if deck.cards_per_square(setup) * setup.settings["rules.board_length"] > PLANNED_WOODS:
        yield (
            "In woods this full, the built-in policies plan with only three cards of each square, "
            "the first by name. That can favour a character."
        )
