"""Monte Carlo tree search, on games in which all that the seat cannot know is drawn afresh.

Each seat in the tree seeks its own payoff. Once luck has played a part, a decision is told apart
by what its seat sees, so the search plans for each roll without foreseeing any.
"""

import math
from typing import Annotated, Any

from simlab.engine.bots import MAX_OPTIONS, Mind, Stream
from simlab.engine.chooser import make_chooser
from simlab.engine.policy_file import shared_source
from simlab.engine.records import Record
from simlab.engine.settings import Setting
from simlab.engine.setup import Policy, Setup
from simlab.engine.turns import MAX_SEATS, OVER, State, TurnRules
from simlab.players.search_tree import (
    FORBIDDEN,
    MOST_DEPTH,
    MOST_SIMULATIONS,
    NONE,
    Tree,
    make_growing,
)
from simlab.players.thinker import Think, Thinker

#: A simulation with more moves than this uses up that much more of the budget.
MOVES_PER_SIMULATION = 20
DIALS = (
    Setting(
        "simulations",
        1000,
        f"Imagined games per decision; fewer if they average over {MOVES_PER_SIMULATION} moves.",
        1,
        MOST_SIMULATIONS,
    ),
    Setting(
        "horizon",
        2,
        "Rounds after which a long game is judged by its scores, if it has any.",
        1,
        1000,
    ),
    Setting("exploration", 0.7, "How much it tries options that look worse so far.", 0.01, 100),
)
#: An imagined game is given up after this many moves, score or no score.
_MOST_MOVES = 2000
#: A game is short, and always played out, if this many random games all end in this many moves.
_TRIAL_GAMES, _SHORT_GAME = 4, 150
#: Too little to matter beside any real difference between results.
_SLIGHT = 1e-9
#: A free move that has led back to the same decision this often in one turn is not made again.
_MOST_REPEATS, _CHOICES_REMEMBERED, _TRIALS_FOR_CHANCE = 2, 64, 4


class Memory(Record):
    simulations: int
    horizon: int
    exploration: float

    players: int
    plays_for_score: bool
    scores_at_first: Annotated[list[float], MAX_SEATS]
    #: Of this decision so far.
    moves: int
    played: int
    #: The turn after which the scores may decide.
    last_turn: int
    #: Each seat's result in the last simulation, and its worst and best of all.
    results: Annotated[list[float], MAX_SEATS]
    worst: Annotated[list[float], MAX_SEATS]
    best: Annotated[list[float], MAX_SEATS]
    #: The games that were judged by the score, and the sum of their gaps from first to last.
    judged: int
    gaps: float

    #: The seat's latest choices in this turn, each as a hash of the situation and the option.
    choices: Annotated[list[int], _CHOICES_REMEMBERED]
    choices_made: int
    #: Which game, seat and turn they are of, and how far the seat's luck had got.
    owner: int
    last_draw: int

    luck: Stream
    allowed: Annotated[list[float], MAX_OPTIONS]
    tree: Tree
    imagined: Any


def _make(rules: TurnRules) -> Think:
    to_move, options, option, play = rules.to_move, rules.options, rules.option, rules.play
    copy, redraw, surprises, situation = rules.copy, rules.redraw, rules.surprises, rules.situation
    turns, score, payoff, luck_of = rules.turns, rules.score, rules.payoff, rules.luck
    plays_for_score, runtime = rules.plays_for_score, rules.runtime
    rule, derive, start, below = runtime.rule, runtime.derive, runtime.start, runtime.below
    clear, find, add, has_room, descend, worth, back_up, prove = make_growing(runtime)
    mark_allowed = make_chooser(rules).mark_allowed

    @rule
    def advance(game: State, move: Any, memory: Memory) -> int:
        play(game, move)
        memory.moves += 1
        return to_move(game)

    @rule
    def any_option(game: State, forbidden: int, memory: Memory) -> int:
        count = options(game)
        if count == 1:
            return 0
        choice = below(memory.luck, count)
        if forbidden:
            mark_allowed(game, forbidden, memory.allowed)
            while math.isnan(memory.allowed[choice]):
                choice = below(memory.luck, count)
        return choice

    @rule
    def can_be_judged(game: State, memory: Memory) -> bool:
        """Scores that have not moved say nothing, and nor does a lone score say who will win."""
        if memory.players == 1 and not memory.plays_for_score:
            return False
        has_moved = False
        for seat in range(memory.players):
            has_moved |= score(game, seat) != memory.scores_at_first[seat]
        return has_moved

    @rule
    def judge(game: State, memory: Memory) -> None:
        """Where a win is sought, it is shared out by each seat's gap to the leader."""
        results, highest, lowest = memory.results, -math.inf, math.inf
        for seat in range(memory.players):
            results[seat] = score(game, seat)
            highest, lowest = max(highest, results[seat]), min(lowest, results[seat])
        if memory.plays_for_score:
            return
        if memory.players == 1:  # given up, and so not won
            results[0] = 0.0
            return
        memory.judged += 1
        memory.gaps += highest - lowest
        usual_gap, total = memory.gaps / memory.judged + _SLIGHT, 0.0
        for seat in range(memory.players):
            closeness = usual_gap / (usual_gap + highest - results[seat])
            results[seat] = closeness * closeness
            total += results[seat]
        for seat in range(memory.players):
            results[seat] /= total

    @rule
    def finish(game: State, memory: Memory) -> None:
        for seat in range(memory.players):
            memory.results[seat] = payoff(game, seat)

    @rule
    def play_out(game: State, seat: int, mind: Mind, memory: Memory) -> None:
        """Plays on at random, to the end or until the scores can tell."""
        last_move, previous, last_turn = memory.moves + _MOST_MOVES, OVER, memory.last_turn
        while not memory.plays_for_score and last_turn < turns(game) - 1:
            last_turn += memory.players  # so that no seat is a turn ahead
        while seat != OVER and memory.moves < last_move:
            if (seat != previous or memory.players == 1) and turns(game) > last_turn:
                if can_be_judged(game, memory):
                    break
                last_turn += memory.players * memory.horizon
            choice = any_option(game, mind.forbidden[seat], memory)
            previous, seat = seat, advance(game, option(game, choice), memory)
        if seat == OVER:
            finish(game, memory)
        else:
            judge(game, memory)

    @rule
    def next_edge(node: int, offset: int, memory: Memory) -> int:
        """Exploring goes by the spread of the results, so that scores may be of any size."""
        tree = memory.tree
        seat = tree.seats[node]
        spread = (memory.best[seat] - memory.worst[seat]) / 2 if memory.played else 0.0
        return descend(tree, node, memory.exploration * spread + _SLIGHT, offset)

    @rule
    def node_at(game: State, seat: int, key: int, mind: Mind, memory: Memory) -> int:
        tree, count = memory.tree, options(game)
        key = derive(key, count * MAX_SEATS + seat)
        node = find(tree, key)
        if tree.depth == MOST_DEPTH:
            return NONE
        if tree.keys[node] == NONE:
            if not has_room(tree, count):
                return NONE
            mark_allowed(game, mind.forbidden[seat], memory.allowed)
            add(tree, node, key, seat, count, memory.allowed)
        return node

    @rule
    def simulate(state: State, root: int, key: int, mind: Mind, memory: Memory) -> bool:
        """Imagines one game. Gives whether its ending was certain, and not yet known to be."""
        game, tree = memory.imagined[0], memory.tree
        tree.depth = 0
        node, edge, way = root, next_edge(root, key % options(state), memory), 0
        key = derive(key, tree.visits[edge])  # the options meet the same luck, game for game
        copy(game, state)
        redraw(game, mind.seat, key)
        start(memory.luck, derive(key, 0))
        surprises_at_first = surprises(game)
        while tree.endings[edge] == NONE:
            choice = edge - tree.first_edges[node]
            seat = advance(game, option(state if node == root else game, choice), memory)
            last_move = memory.moves + _MOST_MOVES
            while seat != OVER and options(game) == 1 and memory.moves < last_move:
                if memory.plays_for_score and turns(game) > memory.last_turn:
                    break
                seat = advance(game, option(game, 0), memory)
            is_certain = surprises(game) == surprises_at_first
            if seat == OVER:
                finish(game, memory)
                return is_certain
            # Points are only comparable if all are counted at the same time.
            is_late = memory.plays_for_score and turns(game) > memory.last_turn
            way, node = derive(way, choice), NONE
            if tree.visits[edge] > 0 and not is_late:
                seen = way if is_certain else derive(way, situation(game, seat))
                node = node_at(game, seat, seen, mind, memory)
            if node == NONE:
                play_out(game, seat, mind, memory)
                return False
            edge = next_edge(node, below(memory.luck, options(game)), memory)
        for seat in range(memory.players):
            memory.results[seat] = tree.payoffs[tree.endings[edge] + seat]
        return False

    @rule
    def is_short(state: State, key: int, mind: Mind, memory: Memory) -> bool:
        game = memory.imagined[0]
        start(memory.luck, key)
        for trial in range(_TRIAL_GAMES):
            copy(game, state)
            redraw(game, mind.seat, derive(key, trial))
            seat, memory.moves = to_move(game), 0
            while seat != OVER:
                if memory.moves == _SHORT_GAME:
                    return False
                choice = any_option(game, mind.forbidden[seat], memory)
                seat = advance(game, option(game, choice), memory)
        return True

    @rule
    def begin(state: State, key: int, mind: Mind, memory: Memory) -> int:
        memory.players, memory.plays_for_score = mind.players, plays_for_score(state)
        ahead = _MOST_MOVES if is_short(state, key, mind, memory) else mind.players * memory.horizon
        memory.last_turn = turns(state) + ahead - 1
        memory.moves = memory.played = memory.judged = 0
        memory.gaps = 0.0
        game = memory.imagined[0]
        copy(game, state)
        redraw(game, mind.seat, 0)  # the real scores may count hidden cards
        for seat in range(mind.players):
            memory.worst[seat], memory.best[seat] = math.inf, -math.inf
            memory.scores_at_first[seat] = score(game, seat)
        clear(memory.tree, max(memory.simulations, options(state)))
        root = find(memory.tree, 0)
        add(memory.tree, root, 0, mind.seat, options(state), mind.values)
        return root

    @rule
    def count_results(memory: Memory) -> None:
        back_up(memory.tree, memory.results)
        memory.played += 1
        for seat in range(memory.players):
            memory.worst[seat] = min(memory.worst[seat], memory.results[seat])
            memory.best[seat] = max(memory.best[seat], memory.results[seat])

    @rule
    def show_values(root: int, mind: Mind, tree: Tree) -> None:
        """Each option's mean result. One that was seldom tried cannot come first by luck."""
        first, count = tree.first_edges[root], tree.option_counts[root]
        most_visits, best = 0, -math.inf
        for edge in range(first, first + count):
            if tree.endings[edge] == NONE:
                most_visits = max(most_visits, tree.visits[edge])
        for edge in range(first, first + count):
            is_known = tree.endings[edge] >= 0 or 2 * tree.visits[edge] > most_visits
            if is_known:
                best = max(best, worth(tree, root, edge))
        for edge in range(first, first + count):
            if tree.endings[edge] == FORBIDDEN:
                continue
            value = worth(tree, root, edge)
            if tree.endings[edge] >= 0:
                # A sure win comes before a likely one, and a sure loss after a likely one. Of
                # equal endings, the one that a rival is likeliest to bungle comes first.
                mean = tree.totals[edge] / tree.visits[edge]
                value += _SLIGHT * (3.0 if value >= 1 else max(0.0, mean))
            elif 2 * tree.visits[edge] > most_visits:
                value += 2 * _SLIGHT
            else:
                value = min(value, best - _SLIGHT * (1 + abs(best)))
            mind.values[edge - first] = value

    @rule
    def is_free(state: State, choice: int, key: int, seat: int, memory: Memory) -> bool:
        """Whether the seat keeps the move, and no chance comes into it."""
        game, first = memory.imagined[0], 0
        for trial in range(_TRIALS_FOR_CHANCE):
            copy(game, state)
            redraw(game, seat, derive(key, trial))
            if advance(game, option(state, choice), memory) != seat:
                return False
            if trial == 0:
                first = situation(game, seat)
            elif situation(game, seat) != first:
                return False
        return True

    @rule
    def avoid_stalling(state: State, key: int, mind: Mind, memory: Memory) -> None:
        """A seat that sees no way to win would put off its loss for ever, with a free move."""
        luck, values = luck_of(state, mind.seat), mind.values
        owner = derive(luck.key, turns(state) if mind.players > 1 else 0)
        if owner != memory.owner or luck.drawn <= memory.last_draw:
            memory.choices_made = 0
        memory.owner, memory.last_draw = owner, luck.drawn
        seen, choice = situation(state, mind.seat), 0
        for _ in range(options(state)):
            best, worst = NONE, math.inf
            for index in range(options(state)):
                if not math.isnan(values[index]):
                    worst = min(worst, values[index])
                    if best == NONE or values[index] > values[best]:
                        best = index
            choice, repeats = derive(seen, best), 0
            for place in range(min(memory.choices_made, _CHOICES_REMEMBERED)):
                repeats += memory.choices[place] == choice
            if repeats < _MOST_REPEATS or not is_free(state, best, key, mind.seat, memory):
                break
            values[best] = worst - _SLIGHT * (1 + abs(worst))
        memory.choices[memory.choices_made % _CHOICES_REMEMBERED] = choice
        memory.choices_made += 1

    @runtime.inlined
    def think(state: State, mind: Mind, memory: Memory) -> float:
        luck, tree = luck_of(state, mind.seat), memory.tree
        luck.drawn += 1
        key = derive(derive(luck.key, luck.drawn), luck.drawn)
        root, allowed = begin(state, derive(key, MOST_SIMULATIONS), mind, memory), 0
        for index in range(options(state)):
            if not math.isnan(mind.values[index]):
                allowed += 1
        best_possible = math.inf if memory.plays_for_score else 1.0
        is_settled = allowed == 1
        while memory.played < allowed or not (
            is_settled
            or memory.played >= memory.simulations
            or memory.moves >= memory.simulations * MOVES_PER_SIMULATION
        ):
            is_certain = simulate(state, root, key, mind, memory)
            count_results(memory)
            if is_certain and prove(tree, memory.results, mind.players, best_possible):
                is_settled = True
        show_values(root, mind, tree)
        avoid_stalling(state, key, mind, memory)
        return 0.0

    return think


def _prepare(memory: Memory, policy: Policy, bot: Any) -> None:
    memory.simulations, memory.horizon = policy.dials["simulations"], policy.dials["horizon"]
    memory.exploration = policy.dials["exploration"]


def simulations_per_round(setup: Setup) -> float:
    """How many games are imagined if each seat decides once. A game's cost goes by this."""
    searching = [policy for policy in setup.lineup if policy.source == shared_source("search")]
    budgets = sum(policy.dials["simulations"] for policy in searching)
    return budgets * setup.players / len(setup.lineup)


SEARCH = Thinker("search", _make, Memory, 1, _prepare, DIALS)
