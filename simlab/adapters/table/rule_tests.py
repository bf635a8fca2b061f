"""Lets a designer test one rule: set a position, give the answers, and look at the table."""

import inspect
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from simlab.adapters.plain.card_lists import lists_beside, lists_of
from simlab.adapters.plain.game_settings import listed_cards, settings_for_game
from simlab.adapters.table.cards import name_of
from simlab.adapters.table.pile import Pile
from simlab.adapters.table.player import seated
from simlab.adapters.table.referee import CURRENT, DECLINE, Question, Referee
from simlab.adapters.table.views import moves_of, words_of
from simlab.engine.settings import resolve
from simlab.engine.turn_game import Chance
from simlab.errors import unknown
from simlab.inputs.text import fold


class _NoMoreAnswers(BaseException):
    pass


def set_up_for_test(kind: Any, players: int | None, given: Mapping[str, Any], seed: int) -> Any:
    rules = kind.as_turn_game()
    lists = lists_beside(rules, Path(inspect.getfile(kind)).parent)
    picks = {key: value for key, value in given.items() if key.startswith("pick.")}
    declared = [*rules.settings, *lists_of(rules, lists).settings]
    values = resolve(declared, {key: given[key] for key in given if key not in picks})
    referee = Referee(Chance(seed, 0), [])
    referee.put = lambda question: 0  # a choice during the set-up takes its first option
    CURRENT.set(referee)
    count = players or min(kind.player_counts)
    game = seated(kind, referee, count, settings_for_game(rules, values, lists) | picks)
    game.set_up()
    referee.census.check()
    referee.census.is_setting_up, referee.question = False, None
    referee.put = _refuse
    return game


def _refuse(question: Question) -> int:
    raise AssertionError(f"{_described(question)}. Answer within `with game.answering(...)`.")


def arrange(game: Any, pile: Pile, wanted: Sequence[Any]) -> None:
    listed = listed_cards(game.settings)
    for card in wanted:
        if listed and pile._faces is None and isinstance(card, str) and card not in listed:
            raise unknown("card", card, listed)
    cards = [listed.get(card, card) if isinstance(card, str) else card for card in wanted]
    list.clear(pile)
    pile._marks = pile._marks and []
    pile.add(cards)
    game._referee.census.new.clear()


@contextmanager
def answering(game: Any, answers: Sequence[Any]) -> Iterator[list[str]]:
    """Gives a list that comes to hold the options of the choice at which it stopped, if any."""
    referee, left = game._referee, deque(answers)
    options: list[str] = []

    def put(question: Question) -> int:
        if left:
            return _index_of(left.popleft(), question)
        options.extend(map(str, moves_of(question)))
        raise _NoMoreAnswers

    CURRENT.set(referee)
    referee.put = put
    try:
        yield options
        referee.question = None
        referee.census.check()
    except _NoMoreAnswers:
        referee.census.check(may_drop=True)
    finally:
        referee.put = _refuse
    if left:
        raise AssertionError(
            f"Nobody was asked for {', '.join(map(repr, left))}. A choice with only one option "
            "takes no answer."
        )


def _index_of(answer: Any, question: Question) -> int:
    """An answer is an option, its name, or the words of its move. None and False decline."""
    fitting = []
    for index, move in enumerate(moves_of(question)):
        if answer is None or answer is False or answer is True:
            fits = (move.action == DECLINE) != (answer is True)
        elif isinstance(answer, str):
            fits = fold(answer) in map(fold, (str(move), move.action, words_of(move.choice)))
        else:
            choice, keyword = question.choices[index], move.action.replace(" ", "_")
            fits = answer in (choice, (keyword, choice), (keyword, name_of(choice)))
        fitting += [index] * fits
    if len(fitting) != 1:
        problem = "could be several options" if fitting else "is no option"
        raise AssertionError(f"{answer!r} {problem}. Here {_described(question)}.")
    return fitting[0]


def _described(question: Question) -> str:
    return f"{question.player} must choose among: {'; '.join(map(str, moves_of(question)))}"
