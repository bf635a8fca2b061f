"""Tells a person the game, and asks for the moves."""

import sys
from collections.abc import Sequence
from difflib import get_close_matches

from simlab.engine.game import PolicyFailure
from simlab.engine.person import Finished, Question
from simlab.errors import SimlabError, printable
from simlab.experiment.plan import assignments
from simlab.play.match import Match
from simlab.play.menu import Menu, plain
from simlab.play.table_text import changes, table_lines
from simlab.report.replay_data import best_first, value_text
from simlab.steps import ENDING, SET_UP, Area, Choice, Step

_HELP = "Type an option's number or its words. Or type hint (h), table (t), help (?) or quit (q)."
_COMMANDS = {"h": "hint", "t": "table", "?": "help", "q": "quit", "exit": "quit"}
_MOST_HINTED, _MOST_QUOTED = 5, 40


class Left(Exception):
    """The person has left before the end. The message says how."""


def say(*lines: str) -> None:
    print(printable("\n".join(lines)), flush=True)


class Dialogue:
    def __init__(self, match: Match) -> None:
        self._match = match
        self.hints = 0
        self._turn = SET_UP
        #: The turn of the last question, and the table then.
        self._asked_in: str | None = None
        self._shown: Sequence[Area] = ()

    def play(self) -> Finished:
        self._welcome()
        for event in self._match.events():
            if isinstance(event, Finished):
                say("", _result(event.tables["players"]["win_share"][self._match.person.seat]))
                return event
            if isinstance(event, Question):
                self._match.person.answer = self._ask(event)
            else:
                self._tell(event)
        raise AssertionError("a hosted game ends with `Finished`")

    def _welcome(self) -> None:
        match = self._match
        bots = ", ".join(f"{name} in seat {seat}" for seat, name in match.bots.items())
        company = f"You are seat {match.request.seat}. Bots: {bots}." if bots else "You play alone."
        say(f"{match.game.title}. {company} To have this deal again, add --seed {match.seed}.")
        components = match.setup.components.items()
        if made_up := [name for name, source in components if source.origin == "stand-in"]:
            say(f"Stand-ins, not the published components: {', '.join(made_up)}.")
        if match.request.settings:
            say(f"Changed: {assignments(match.request.settings)}.")
        say(*match.caveats, _HELP)

    def _head(self, turn: str) -> None:
        if turn and turn != self._turn:
            say("", turn)
            self._turn = turn

    def _tell(self, step: Step) -> None:
        """Never a bot's values, which are its own thoughts."""
        if step.narration:
            self._head(step.turn)
        for told in step.narration:
            say(f"  {(told.deed if isinstance(told, Choice) else told).strip()}")
        if step.areas and step.turn == ENDING:
            say(*table_lines(step.areas, with_keys=False))

    def _ask(self, question: Question) -> int:
        self._head(question.turn)
        self._show_table(question)
        menu = Menu(question.options)
        say("Your options", *menu.lines())
        while True:
            words = plain(_read())
            if (index := menu.find(words)) is not None:
                return index
            match _COMMANDS.get(words, words):
                case "quit":
                    raise Left("You have left the game")
                case "hint":
                    self._hint(question, menu)
                case "table":
                    say(*table_lines(question.areas, with_keys=True), "Your options", *menu.lines())
                case "help" | "":
                    say(_HELP)
                case _:
                    say(_not_understood(words, menu))

    def _show_table(self, question: Question) -> None:
        """All of it once a turn, and then what has changed."""
        areas = question.areas
        if question.turn and question.turn == self._asked_in:
            areas = changes(areas, self._shown)
        say("", *table_lines(areas, with_keys=self._asked_in is None))
        self._asked_in, self._shown = question.turn, question.areas

    def _hint(self, question: Question, menu: Menu) -> None:
        """A hint that fails must not cost the game."""
        try:
            adviser = self._match.adviser
            values = question.values_to(adviser)
        except (PolicyFailure, SimlabError) as error:
            say(f"No hint. {error.explanation if isinstance(error, PolicyFailure) else error}")
            return
        self.hints += 1
        if len(set(values)) == 1:
            say(f"To the bot {adviser.name}, all options are worth the same.")
            return
        say(f"The bot {adviser.name} likes these best, with their worth on its own scale:")
        for index in best_first(values)[:_MOST_HINTED]:
            say(f"  {menu.entry(index)}  ({value_text(values[index])})")


def _result(share: float) -> str:
    if share == 1:
        return "You have won."
    return "You share the win." if share else "You have not won."


def _read() -> str:
    try:
        typed = input("> ")
    except EOFError:
        say("")
        raise Left("The input has ended") from None
    if not sys.stdin.isatty():  # nobody has seen it typed
        say(typed)
    return typed


def _not_understood(words: str, menu: Menu) -> str:
    known = [*(option.partition(" (")[0] for option in menu.options), *_COMMANDS.values()]
    close = [] if words.isdigit() else get_close_matches(words[:_MOST_QUOTED], known, n=1)
    advice = f"Did you mean '{close[0]}'?" if close else _HELP
    return f"'{words[:_MOST_QUOTED]}' is not one of your options. {advice}"
