"""Turns what the compiled game filled in into table rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simlab.adapters.compiled.leads import lead_columns
from simlab.engine.house_rules import STOPPED_CHAIN, Clause
from simlab.engine.setup import Setup
from simlab.engine.tables import OUTCOMES, Named, Optional, Rows, seat_rows
from simlab.games.woodlands.data.chapters import Puzzle
from simlab.games.woodlands.data.tiles import read_tiles
from simlab.games.woodlands.data.treasure import Card
from simlab.games.woodlands.house_rules import Rule
from simlab.games.woodlands.scoring.goals import WIPE_OUT
from simlab.games.woodlands.scoring.sheet import GEM_COLOURS, NONE


@dataclass(frozen=True)
class Played:
    setup: Setup
    puzzles: Sequence[Puzzle]
    #: By a draw's card index.
    cards: Sequence[Card]
    #: By a clause's index.
    clauses: Sequence[tuple[Rule, Clause]]
    deals: range
    games: Any
    #: By game, chapter and seat.
    chapters: Any
    draws: Any
    choices: Any
    #: What the clauses did in the last of the games.
    happenings: Any


def table_rows(played: Played) -> dict[str, Rows]:
    deals = np.arange(played.deals.start, played.deals.stop)
    chapters, goals = _chapter_rows(played, deals)
    return {
        "games": _game_rows(played, deals),
        "players": _player_rows(played, deals),
        "chapters": chapters,
        "goals": goals,
        "cards": _card_rows(played, deals),
    }


def _game_rows(played: Played, deals: Any) -> Rows:
    games = played.games
    outcomes = np.where(games["winners"] == 1, OUTCOMES.index("won"), OUTCOMES.index("shared"))
    head_starts = played.chapters["extra_seconds"].max(axis=2).clip(min=0)
    seconds = played.chapters["chapter_seconds"][:, :, 0] + head_starts
    return {
        "deal": deals,
        "outcome": Named(outcomes, OUTCOMES),
        "rounds": np.full(len(deals), len(played.puzzles)),
        "story": Named(np.zeros(len(deals), int), [played.setup.settings["story"]]),
        "building_seconds": seconds.sum(axis=1).round(1),
        **{name: games[name] for name in ("margin", "tie_broken", "supply_exceeded")},
        **lead_columns(games["race"]),
        "gift_chapter": Optional(games["gift_chapter"], games["gift_chapter"] > 0),
        STOPPED_CHAIN.name: _stopped_chains(played),
    }


def _stopped_chains(played: Played) -> Named:
    owners = [rule.card.name if rule.card else rule.owner for rule, _ in played.clauses]
    names = list(dict.fromkeys(owners))
    codes = np.array([*map(names.index, owners), NONE])  # the index NONE is the last
    return Named(codes[played.games["stopped"]], names)


def _player_rows(played: Played, deals: Any) -> Rows:
    seats = played.games["seats"][:, : played.setup.players]
    plain = ("win_share", "score", "gem_points", "white_gems", "keys_left", "house_points")
    return seat_rows(played.setup, deals, seats["slot"], played.games["subject"]) | {
        name: seats[name].ravel() for name in plain
    }


def _chapter_rows(played: Played, deals: Any) -> tuple[Rows, Rows]:
    rows, puzzles = played.chapters, played.puzzles
    width = max(len(puzzle.goals) for puzzle in puzzles)
    names = list(dict.fromkeys(name for puzzle in puzzles for name in puzzle.goals))

    def by_goal(of: Any) -> Any:
        """By chapter and goal, with an axis for the seats."""
        values = [[of(p, name) for name in p.goals] + [0] * (width - len(p.goals)) for p in puzzles]
        return np.array(values, dtype=np.int64)[:, None, :]

    points = rows["by_goal"][..., :width].copy()
    wipes = points < WIPE_OUT // 2
    wiped = wipes.any(axis=-1)
    points[wipes] = 0
    first_wipe = wipes & (wipes.cumsum(axis=-1) == 1) if wiped.any() else wipes
    points[first_wipe] = -np.maximum(0, points.sum(axis=-1))[wiped]
    main = by_goal(lambda puzzle, name: puzzle.goals[name].main) > 0
    chalice = [list(puzzle.goals).index("chalice") for puzzle in puzzles]
    game, chapter, seat = np.indices(rows.shape).reshape(3, -1)
    chapter_names = [puzzle.name for puzzle in puzzles]
    plain = ("points", "believed_points", "grabbed_timer", "owed_chalice", "gaps", "misread_items")
    chapters = {
        "deal": deals[game],
        "seat": seat + 1,
        "chapter": Named(chapter, chapter_names),
        **{name: rows[name].ravel() for name in plain},
        "max_points": np.array([puzzle.maximum() for puzzle in puzzles])[chapter],
        "max_bonus": np.array([puzzle.maximum("expert") for puzzle in puzzles])[chapter],
        "main_goal": (((points > 0) & main).any(axis=-1) & ~wiped).ravel(),
        "wiped_out": wiped.ravel(),
        "seconds": rows["seconds"].ravel().round(1),
        "paid_for_chalice": points[game, chapter, seat, np.array(chalice)[chapter]] < 0,
        "gems": rows["loot"][..., :GEM_COLOURS].sum(axis=-1).ravel(),
        "tile_backs": rows["side"].ravel() > 0,
        "layout": _layout_texts(played),
        "extra_seconds": rows["extra_seconds"].ravel(),
    }
    scoring = by_goal(lambda puzzle, name: puzzle.goals[name].scores) << np.arange(width)
    rare = by_goal(lambda puzzle, name: name in ("missing_tiles", "unused_enchanted_tiles")) > 0
    logged = (rows["goals_in_play"][..., None] & scoring != 0) & ~(rare & (points == 0))
    game, chapter, seat, goal = np.nonzero(logged)
    goals = {
        "deal": deals[game],
        "seat": seat + 1,
        "chapter": Named(chapter, chapter_names),
        "goal": Named(by_goal(lambda _, name: names.index(name))[chapter, 0, goal], names),
        "points": points[logged],
        "possible": by_goal(Puzzle.possible)[chapter, 0, goal],
    }
    return chapters, goals


def _layout_texts(played: Played) -> Any:
    tiles = read_tiles(played.setup.components["tiles"])
    faces = [*range(4 * len(tiles.letters)), NONE]
    words = np.array([tiles.face_name(face) + " " for face in faces], dtype="S3")
    spaced = words[played.chapters["layout"]["faces"].reshape(-1, 9)]
    return np.ascontiguousarray(spaced).view("S27").ravel().astype("S26")


def _card_rows(played: Played, deals: Any) -> Rows:
    drawn = np.arange(played.draws.shape[1]) < played.games["draw_count"][:, None]
    draws, names = played.draws[drawn], list(dict.fromkeys(card.name for card in played.cards))
    codes = np.array([names.index(card.name) for card in played.cards], dtype=np.int64)
    return {
        "deal": deals[np.nonzero(drawn)[0]],
        "seat": draws["seat"] + 1,
        "card": Named(codes[draws["card"]], names),
        "chapter": Named(draws["chapter"] - 1, [puzzle.name for puzzle in played.puzzles]),
        "event": Named(draws["is_gift"].astype(int), ("drew", "given")),
        "target_seat": Optional(draws["target"] + 1, draws["target"] != NONE),
        "dead": draws["dead"],
    }
