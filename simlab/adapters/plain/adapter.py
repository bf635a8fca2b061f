"""Presents a plain-Python game to the runner and the studies."""

import dis
import inspect
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

from simlab.adapters.plain import card_lists, protocol, studied_cards
from simlab.adapters.plain.answers import GAME_ERRORS, blaming
from simlab.adapters.plain.chance_check import draws_chance, games_before_repeating
from simlab.adapters.plain.cost import Work, counted_work, usual_moves
from simlab.adapters.plain.crowded_views import FEATURES_THAT_FIT, is_crowded
from simlab.adapters.plain.engine import PlainEngine
from simlab.adapters.plain.game_files import rules_in
from simlab.adapters.plain.game_settings import OPENING_CARD, STUDY_SETTINGS, card_names, declares
from simlab.adapters.plain.members import Members
from simlab.adapters.plain.redraw_check import check_redraws, leaks_in
from simlab.adapters.plain.running import running
from simlab.adapters.plain.tables import tables_of
from simlab.engine.digest import code_digest
from simlab.engine.game import (
    Components,
    Engine,
    Game,
    ListedCard,
    PolicyFailure,
    Restriction,
    StudiedCard,
)
from simlab.engine.orders import BAN_SHIFT, ORDERS, RANDOM_BANS, ordered_tags, randomly_banned
from simlab.engine.policy_file import MISTAKES, is_shared
from simlab.engine.settings import Setting, resolve
from simlab.engine.setup import Policy, Setup, Source
from simlab.engine.tables import Table
from simlab.engine.turn_game import TurnGame
from simlab.errors import SimlabError, suggestion, unknown
from simlab.inputs.quoted_names import text_of
from simlab.inputs.text import fold, read_text
from simlab.players.ppo.tokens import MAX_TOKENS_OF_A_VIEW
from simlab.players.roster import (
    SEARCH_SOURCE,
    is_ready,
    learned_effort,
    preset_policy,
    with_shared_players,
)
from simlab.players.search import simulations_per_round

_DIGEST = code_digest("players", "adapters/compiled", "adapters/plain")
MAX_PLAYERS = 8
_STUDY_KEYS = tuple(setting.key for setting in STUDY_SETTINGS)
#: In seconds on a usual core: a game, a line of Python, what a learned player's compiled code adds
#: to a decision and to each option, and what orders add to an option.
_GAME, _LINE, _LEARNED_DECISION, _LEARNED_OPTION, _ORDERED_OPTION = 1e-4, 4e-8, 1e-5, 1e-6, 2e-6
#: For a move of a learned player that is not trained yet, and for a game of one that looks ahead.
_SECONDS_PER_GLANCE, _SECONDS_PER_LEARNED_GAME = 4e-5, 0.02


class PlainGame(Game):
    caveats: tuple[str, ...] = ("Players are bots, not people.",)
    dials: tuple[Setting, ...] = (MISTAKES,)
    why_no_person = ""
    runs_users_code, study_policy, most_ordered_tags = True, "learned", sys.maxsize
    ignored_by_learners = _STUDY_KEYS
    members_class = Members

    def __init__(
        self, rules: type[TurnGame], name: str, code: Source, is_file: bool, components: Components
    ) -> None:
        """`components` are its card lists, and the files that it reads."""
        self.rules, self.code, self._components = rules, code, components
        self.component_settings = card_lists.file_settings(rules)
        self.name = self.title = name
        self.file = code if is_file else None
        self.has_whole_digest = is_file or code.origin == "built-in"
        self.members = self.members_class(rules, components)
        self.can_redraw = self.members.can_redraw
        if self.members.has_tags:
            self.dials += ORDERS
        self._tags: dict[object, set[str]] = {}
        self._work: dict[object, Work] = {}
        self._moves: dict[object, float] = {}
        self._crowded: dict[int, bool] = {}
        self._fair: dict[int, bool] = {}
        self.player_counts = tuple(rules.player_counts)
        self.ladder = self.skill_ladder = tuple(dict.fromkeys(["random", *rules.policies]))
        self.default_policy, self.yardsticks = self.ladder[-1], self.ladder[1:]
        self.other_policies = self.ladder[1:-1]
        self.fixed_plans = tuple(n for n in self.ladder[1:] if _ignores_view(rules.policies[n]))
        tiers = ("casual", "strong") if getattr(rules, "tries_skill_tiers", True) else ()
        self.other_policies += tiers
        if len(self.ladder) == 1:
            self.ladder += tiers

    @contextmanager
    def blaming(self) -> Iterator[None]:
        """For calls of the game's code outside the deals of a run."""
        with running(self.rules), blaming(self.code):
            yield

    @contextmanager
    def _probing(self) -> Iterator[None]:
        """Playing the game will say what is wrong with it."""
        with running(self.rules), suppress(*GAME_ERRORS):
            yield

    @property
    def tables(self) -> Mapping[str, Table]:
        with self.blaming():
            return tables_of(self.members)

    @property
    def rules_digest(self) -> str:
        return f"{_DIGEST[:8]}{self.code.digest[:8]}"

    def settings(self, components: Components) -> Sequence[Setting]:
        of_cards = card_lists.lists_of(self.rules, components).settings
        settings = [*self.rules.settings, *(s for s in of_cards if not declares(self.rules, s.key))]
        settings += [OPENING_CARD] if self.members.has_give else []
        return [*settings, RANDOM_BANS, BAN_SHIFT] if self.members.has_tags else settings

    def tables_logged(self, setup: Setup, detail: bool) -> list[str]:
        logged = super().tables_logged(setup, detail)
        return [name for name in logged if name != "bans" or randomly_banned(setup)]

    def load_components(self, paths: Mapping[str, Path]) -> dict[str, Source]:
        return {**self._components, **card_lists.read_lists(paths)}

    def cards(self, setup: Setup) -> list[ListedCard]:
        return card_lists.lists_of(self.rules, setup.components).listed(setup.settings)

    def tags(self, setup: Setup) -> list[str]:
        """The cards and mechanisms that a seat can be forbidden or, if they are cards, given."""
        cards = card_names(self.blank_table(setup).settings)
        return cards + sorted(self._tags_seen(setup).difference(cards))

    def _tags_seen(self, setup: Setup) -> set[str]:
        if (alike := rules_key(setup)) not in self._tags:
            with self.blaming():
                self._tags[alike] = studied_cards.tags_seen(self.blank_table(setup))
        return self._tags[alike]

    def restrictions_in(self, setup: Setup) -> Sequence[Restriction]:
        return studied_cards.restrictions(self.blank_table(setup), self.tags(setup))

    def forbidding(self, policy: Policy, names: Sequence[str]) -> Policy:
        return studied_cards.forbidding(policy, names)

    def studied_cards(self, setup: Setup) -> list[StudiedCard]:
        with running(self.rules):
            tags, cards = self._tags_seen(setup), self.cards(setup)
            return studied_cards.studied_cards(self.blank_table(setup), tags, cards)

    def giving(self, cards: Sequence[str]) -> Mapping[str, str]:
        return {OPENING_CARD.key: text_of(cards)} if cards else {}

    def presets(self) -> Mapping[str, tuple[Source, Mapping[str, Any]]]:
        # The game's own policies are part of its code, so their sources only declare the dials.
        functions = {"random": lambda view, option: 0.0, **self.rules.policies}
        return with_shared_players(
            {name: (_declaration(name, function), {}) for name, function in functions.items()}
        )

    def complete(self, setup: Setup) -> Setup:
        searching = [policy.name for policy in setup.lineup if policy.source == SEARCH_SOURCE]
        if searching and not self.can_redraw:
            raise SimlabError(
                f"'{searching[0]}' tries moves on a copy of the game, so it must be told what a "
                f"player of {self.title} cannot know. If nothing is hidden but the chance still to "
                "come, add `open_information = True` to the class. Otherwise add a method "
                "`def redraw(self, seat, random):` that deals afresh, with `random`, all that "
                "`seat` cannot see, such as the deck and the other hands."
            )
        if self._overfills_learner(setup) and self.members.has_features:
            raise SimlabError(
                f"features(seat) of {self.title} makes more than the limit of "
                f"{MAX_TOKENS_OF_A_VIEW:,} inputs. Give fewer: {FEATURES_THAT_FIT:,} numbers fit."
            )
        return self._with_known_gifts(setup)

    def _overfills_learner(self, setup: Setup) -> bool:
        if not learned_effort(setup, self.can_redraw):
            return False
        if setup.players not in self._crowded:
            self._crowded[setup.players] = False
            with self._probing():
                self._crowded[setup.players] = is_crowded(self.blank_table(setup))
        return self._crowded[setup.players]

    def _with_known_gifts(self, setup: Setup) -> Setup:
        """Spells the subject's cards as its lists do. Without a list, `give` must judge them."""
        blank = self.blank_table(setup)
        if not blank.gifts or not (cards := card_names(blank.settings)):
            return setup
        spellings = {fold(card): card for card in cards}
        for gift in blank.gifts:
            if fold(gift) not in spellings:
                raise unknown("card", gift, cards)
        gifts = [gift if gift in cards else spellings[fold(gift)] for gift in blank.gifts]
        return replace(setup, settings={**setup.settings, OPENING_CARD.key: text_of(gifts)})

    def warnings(self, setup: Setup) -> list[str]:
        found = []
        if self.members.plays_for == "score" and not self.members.has_scores:
            found.append('`plays_for = "score"` has no effect without a method `scores(self)`.')
        known = self.tags(setup) if (ordered := ordered_tags(setup)) else []
        for tag in ordered:
            if tag not in known:
                doubt = f"No option was seen to have the ordered tag '{tag}'."
                found.append(f"{doubt} {suggestion(tag, known)}".strip())
        if self._overfills_learner(setup):
            found.append(
                f"The view makes more than {MAX_TOKENS_OF_A_VIEW:,} inputs, so learners do not see "
                "its end. Give them what matters in a method `features(self, seat)`."
            )
        return found

    def can_try_moves_fairly(self, players: int) -> bool:
        if self.can_redraw and players not in self._fair:
            settings = resolve(self.settings(self._components), {})
            usual = Setup(self.name, players, settings, self._components, ())
            self._fair[players] = True
            with self._probing():
                self._fair[players] = not self.keeps_a_secret(self.blank_table(usual))
        return self.can_redraw and self._fair[players]

    def keeps_a_secret(self, blank: protocol.Table) -> bool:
        """Whether a redrawn copy does."""
        return any(leaks_in(blank))

    def check_secrets(self, blank: protocol.Table) -> list[str]:
        """Raises `SimlabError` at a broken promise, and gives warnings of what is doubtful."""
        return check_redraws(blank) if self.can_redraw else []

    def unused(self, setup: Setup) -> list[str]:
        """Warnings of what the designer wrote in vain."""
        return [*self.members.unused(), *self._untagged(setup)]

    def _untagged(self, setup: Setup) -> list[str]:
        cards = self.cards(setup) if self.members.has_tags else []
        return list(studied_cards.untagged(self._tags_seen(setup), cards)) if cards else []

    def blank_table(self, setup: Setup) -> protocol.Table:
        return protocol.Table(self.rules, setup, self.members)

    def with_members(self, **members: Any) -> "PlainGame":
        """The same game, but for these members of its class."""
        changed = copy(self)
        changed.rules = type(self.rules.__name__, (self.rules,), members)
        return changed

    def engine(self, setup: Setup) -> Engine:
        return PlainEngine(self.rules, self.code, setup, self.members)

    def distinct_games(self, setup: Setup) -> int:
        if any(policy.dials["mistakes"] or is_shared(policy.source) for policy in setup.lineup):
            return 0
        blank = self.blank_table(setup)
        with self._probing():
            if not draws_chance(blank):
                return games_before_repeating(self.engine(setup), blank)
        return 0

    def plays_for_score(self, players: int) -> bool:
        return self.members.plays_for_score(players)

    def is_cooperative(self, setup: Setup) -> bool:
        return self.blank_table(setup).is_cooperative

    def is_zero_sum(self, setup: Setup) -> bool:
        has_partners = self.members.has_sides or self.is_cooperative(setup)
        return super().is_zero_sum(setup) and not has_partners

    def seconds_per_game(self, setup: Setup) -> float:
        effort, simulations = learned_effort(setup, self.can_redraw), simulations_per_round(setup)
        is_countable = effort <= 1 and not simulations and all(map(is_ready, setup.lineup))
        work = self._counted(setup, setup.lineup if is_countable else [])
        seconds = _GAME + _LINE * work.lines
        if ordered_tags(setup):
            seconds += _ORDERED_OPTION * work.options + effort * _LEARNED_DECISION * work.decisions
        if is_countable:
            learning = _LEARNED_DECISION * work.decisions + _LEARNED_OPTION * work.options
            return seconds + effort * learning
        moves = self._usual_moves(setup)
        if not simulations:  # random play may drag on far longer than learned play will
            seconds *= min(1, moves / max(1, work.decisions))
        learning = _SECONDS_PER_GLANCE * moves * min(1, effort)
        learning += _SECONDS_PER_LEARNED_GAME * effort * (effort > 1)
        # A simulation plays the rest of a game, at each of a seat's decisions.
        return seconds + learning + simulations * work.decisions / setup.players * seconds / 2

    def _counted(self, setup: Setup, lineup: Sequence[Policy]) -> Work:
        """Without orders or gifts, so that a study's arms share one count. By default at random."""
        free = {order.key: order.default for order in ORDERS if self.members.has_tags}
        policies = (replace(p, name="", dials={**p.dials, **free}) for p in lineup)
        distinct = {(p.source, p.weights, *p.dials.items()): p for p in policies}
        if (key := (rules_key(setup), *distinct)) not in self._work:
            usual = {s.key: s.default for s in STUDY_SETTINGS if s.key in setup.settings}
            seated = tuple(distinct.values()) or (preset_policy(self, "random"),)
            plain = replace(setup, settings={**setup.settings, **usual}, lineup=seated)
            self._work[key] = Work(0, 0, 0)
            with self._probing(), suppress(PolicyFailure):
                self._work[key] = counted_work(
                    PlainEngine(self.rules, self.code, plain, self.members)
                )
        return self._work[key]

    def _usual_moves(self, setup: Setup) -> float:
        if (rules := rules_key(setup)) not in self._moves:
            self._moves[rules] = 0
            with self._probing():
                self._moves[rules] = usual_moves(self.blank_table(setup))
        return self._moves[rules]


def rules_key(setup: Setup) -> object:
    rules = {key: value for key, value in setup.settings.items() if key not in _STUDY_KEYS}
    return setup.players, *rules.items(), *setup.components.values()


def _ignores_view(policy: Any) -> bool:
    if not inspect.isfunction(policy) or not policy.__code__.co_argcount:
        return False
    view = policy.__code__.co_varnames[0]
    # Since Python 3.13 one instruction can load two names.
    loaded = (step.argval for step in dis.get_instructions(policy) if "CONST" not in step.opname)
    return not any(view in (names if isinstance(names, tuple) else [names]) for names in loaded)


def _declaration(name: str, function: Any) -> Source:
    dials = list(inspect.signature(function).parameters.values())[2:]
    arguments = "".join(f", {dial.name}={dial.default!r}" for dial in dials)
    return Source(name, f"def value(view, option{arguments}): ...\n", "built-in")


def adapt(
    found: Any,
    name: str | None = None,
    file: Source | None = None,
    components: Components | None = None,
    kind: type[PlainGame] = PlainGame,
) -> PlainGame:
    """Without `components`, its card lists are read from beside its module."""
    label = file.name if file else name or str(found)
    rules = rules_in(found, label)
    name = name or getattr(rules, "name", "")
    if not isinstance(name, str) or not re.fullmatch("[a-z][a-z0-9-]{0,59}", name):
        raise SimlabError(
            f'{label}: `name` must be lower-case letters, digits and hyphens, such as "my-game".'
        )
    if not rules.player_counts or not set(rules.player_counts) <= set(range(1, MAX_PLAYERS + 1)):
        raise SimlabError(f"{label}: `player_counts` must lie between 1 and {MAX_PLAYERS}.")
    if file is None and card_lists.declared_links(rules):  # every worker and replay would fetch it
        raise SimlabError(f"{label}: an installed game's `card_lists` must be files, not links.")
    if components is None:
        module_file = getattr(sys.modules.get(rules.__module__), "__file__", None)
        components = card_lists.lists_beside(rules, Path(module_file or label).parent)
    if file is None:
        path = Path(inspect.getfile(rules))
        code = Source(path.name, read_text(path), "supplied")
        return kind(rules, name, code, False, components)
    return kind(rules, name, file, True, components)
