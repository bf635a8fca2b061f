"""Stone Age, a worker-placement game: place people, put them to work, then feed them.

The rules, the 36 civilisation cards and the 28 buildings are from memory, and may differ from the
printed ones. These things are simplified:

- The supply of resources never runs out.
- The card that gives two resources of any kind is used at once, and cannot be saved.
- All collected cards lie open, also the one that is drawn as a gift.

simlab is not affiliated with the game's designer or publisher.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, product
from random import Random
from typing import Any, ClassVar, NamedTuple

from simlab import Chance, Setting, TurnGame

RESOURCES = ("wood", "brick", "stone", "gold")
PIPS = {"food": 2, "wood": 3, "brick": 4, "stone": 5, "gold": 6}  # needed to gather one
GROUNDS = {"hunt": "food", "forest": "wood", "pit": "brick", "quarry": "stone", "river": "gold"}
VILLAGE = {"toolmaker": 1, "field": 1, "hut": 2}  # the people that each takes
CARD_COSTS = {"card 1": 1, "card 2": 2, "card 3": 3, "card 4": 4}
PRIZES = (*RESOURCES, "tool", "field")  # by the face of a shared die
ROOM_ON_A_GROUND, MOST_PEOPLE, MOST_FIELDS, MOST_TOOLS = 7, 10, 10, 12

Card = Mapping[str, Any]
Goods = tuple[int, ...]  # a count for each of RESOURCES
# ("place", place, people), ("use", place), ("tools", lasting, single_use), ("buy", goods),
# ("decline",), ("prize", prize), ("choose", goods), ("feed", goods) or ("starve",)
Option = tuple[Any, ...]


class Tribe(NamedTuple):
    people: int
    food: int
    at_home: int = 0
    goods: Goods = (0, 0, 0, 0)
    fields: int = 0
    tools: tuple[int, ...] = (0, 0, 0)
    ready_tools: tuple[int, ...] = ()  # not yet used in this round
    single_use_tools: tuple[int, ...] = ()
    buildings: int = 0
    points: int = 0
    cultures: tuple[str, ...] = ()
    farmers: int = 0
    toolmakers: int = 0
    builders: int = 0
    shamans: int = 0


class View(NamedTuple):
    """Whatever is given by seat has mine first, then the others clockwise."""

    step: str  # place, use, tools, buy, prize, choose or feed
    round: int
    first_player: int
    tribes: tuple[Tribe, ...]
    placed: tuple[dict[str, int], ...]  # by seat, the people at each place
    cards: dict[str, Card]  # by place
    buildings: dict[str, Card]
    stacks: tuple[int, ...]
    deck: int
    at: str  # the place in use
    gathering: str  # what the dice were rolled for
    roll: int
    prizes: tuple[str, ...]
    scores: tuple[int, ...]
    hunger_penalty: int


def final_score(tribe: Tribe) -> int:
    """What a tribe would score if the game ended now."""
    cultures, total = list(tribe.cultures), tribe.points + sum(tribe.goods)
    while cultures:
        different = set(cultures)
        total += len(different) ** 2
        for culture in different:
            cultures.remove(culture)
    return (
        total
        + tribe.farmers * tribe.fields
        + tribe.toolmakers * sum(tribe.tools)
        + tribe.builders * tribe.buildings
        + tribe.shamans * tribe.people
    )


def pips(goods: Sequence[int]) -> int:
    return sum(count * PIPS[kind] for kind, count in zip(RESOURCES, goods, strict=True))


def handfuls(goods: Sequence[int], fewest: int, most: int) -> list[Goods]:
    counts = product(*(range(min(count, most) + 1) for count in goods))
    return [handful for handful in counts if fewest <= sum(handful) <= most]


def building_payments(building: Card, goods: Sequence[int]) -> list[Goods]:
    """A building asks for certain resources, or for a number of them in so many kinds."""
    if not building["most"]:
        cost = tuple(building[kind] for kind in RESOURCES)
        return [cost] if all(have >= need for have, need in zip(goods, cost, strict=True)) else []
    ways = handfuls(goods, building["fewest"], building["most"])
    return [way for way in ways if building["kinds"] in (0, sum(map(bool, way)))]


def subsets(tools: tuple[int, ...]) -> list[tuple[int, ...]]:
    return sorted({some for size in range(len(tools) + 1) for some in combinations(tools, size)})


def without(tools: tuple[int, ...], used: tuple[int, ...]) -> tuple[int, ...]:
    left = list(tools)
    for tool in used:
        left.remove(tool)
    return tuple(left)


def with_gain(tribe: Tribe, what: str, amount: int = 1) -> Tribe:
    if what in RESOURCES:
        goods = list(tribe.goods)
        goods[RESOURCES.index(what)] += amount
        return tribe._replace(goods=tuple(goods))
    if what == "food":
        return tribe._replace(food=tribe.food + amount)
    if what == "points":
        return tribe._replace(points=tribe.points + amount)
    if what == "field":
        return tribe._replace(fields=min(tribe.fields + amount, MOST_FIELDS))
    if what == "single-use tool":
        return tribe._replace(single_use_tools=tuple(sorted((*tribe.single_use_tools, amount))))
    if what != "tool":
        raise ValueError(f"A card gives {what!r}, which is not in the game.")
    for _ in range(min(amount, MOST_TOOLS - sum(tribe.tools))):
        # The weakest tool improves, and stays used if it was.
        weakest, ready = tribe.tools[0], tribe.ready_tools
        if weakest in ready:
            ready = (*without(ready, (weakest,)), weakest + 1)
        elif not weakest:
            ready = (*ready, 1)
        tools = tuple(sorted((*tribe.tools[1:], weakest + 1)))
        tribe = tribe._replace(tools=tools, ready_tools=tuple(sorted(ready)))
    return tribe


def with_card(tribe: Tribe, card: Card) -> Tribe:
    """Adds the part of a card that scores at the end."""
    if card["culture"]:
        return tribe._replace(cultures=tuple(sorted((*tribe.cultures, card["culture"]))))
    return tribe._replace(**{card["figure"]: getattr(tribe, card["figure"]) + card["figures"]})


# The scripted player. It reckons in points, and takes a pip on a die to be worth most of one.

WAGE = 2.6  # what a person earns in a round, for want of anything better
FOOD = 1.4


def rounds_left(view: View) -> float:
    """A guess at the number of rounds after this one."""
    for place, height in zip(view.buildings, view.stacks, strict=False):
        if height == 1 and any(place in placed for placed in view.placed):
            return 0
    return min(view.deck / 2.6, min(view.stacks) * 1.8)


def stock_worth(goods: Sequence[float], left: float) -> float:
    """Resources are worth less in a heap, and little once there is no time to spend them."""
    use = min(1, left / 2)
    total = 0.0
    for kind, count, wanted in zip(RESOURCES, goods, (5, 3, 3, 2), strict=True):
        price = 0.75 * PIPS[kind] + 0.4 * (kind == "wood")
        total += price * (min(count, wanted) + 0.6 * max(0, count - wanted))
    return use * total + (1 - use) * sum(goods)


def spending_cost(goods: Goods, spent: Goods, left: float) -> float:
    rest = [have - paid for have, paid in zip(goods, spent, strict=True)]
    return stock_worth(goods, left) - stock_worth(rest, left)


def gain_worth(me: Tribe, what: str, amount: float, left: float) -> float:
    if what in RESOURCES:
        more = [n + amount * (kind == what) for kind, n in zip(RESOURCES, me.goods, strict=True)]
        return stock_worth(more, left) - stock_worth(me.goods, left)
    if what == "food":
        return FOOD * min(amount, max(0, (me.people - me.fields) * (left + 1) - me.food))
    if what == "field":
        return (me.fields < MOST_FIELDS) * (FOOD * (left + 1) + me.farmers + 0.25 * left)
    if what == "tool":
        return (sum(me.tools) < MOST_TOOLS) * (0.8 * (left + 1) + me.toolmakers + 0.25 * left)
    if what == "shared dice":
        return 2  # the rivals get a prize too
    if what.endswith(" dice"):
        kind = what.split()[0]
        return gain_worth(me, kind, 3.5 * amount / PIPS[kind] - 0.4, left)
    if what == "any resources":
        return gain_worth(me, "gold", amount, left)
    return {"points": 1, "single-use tool": 0.7, "card": 8}[what] * amount


def card_worth(me: Tribe, card: Card, left: float) -> float:
    """Its gift, and what it should score with the tribe that I expect to end with."""
    grown = {
        "farmers": me.fields + 0.35 * left,
        "toolmakers": sum(me.tools) + 0.35 * left,
        "builders": me.buildings + 0.55 * left,
        "shamans": me.people + 0.15 * left,
    }
    if card["culture"]:
        scoring: float = final_score(with_card(me, card)) - final_score(me)
        if card["culture"] not in me.cultures:
            scoring += min(0.7 * left, 8 - len(set(me.cultures)))
    else:
        scoring = card["figures"] * grown[card["figure"]]
    return scoring + gain_worth(me, card["gift"], card["amount"], left)


def purchase_worth(view: View, place: str, goods: Goods, paid: Goods, left: float) -> float:
    me = view.tribes[0]
    cost = spending_cost(goods, paid, left)
    if place in view.cards:
        return card_worth(me, view.cards[place], left) - cost
    return pips(paid) + me.builders + 0.3 * left - cost


def best_payment(view: View, place: str, goods: Goods) -> Goods | None:
    """The cheapest resources for a card, and the dearest for a building."""
    if place in view.cards:
        return min(handfuls(goods, CARD_COSTS[place], CARD_COSTS[place]), key=pips, default=None)
    return max(building_payments(view.buildings[place], goods), key=pips, default=None)


def mean_yield(me: Tribe, kind: str, people: int) -> float:
    """Rounding down wastes half a unit, less what the tools save."""
    total = 3.5 * people + 0.5 * sum(me.ready_tools) - (PIPS[kind] - 1) / 2
    return max(total / PIPS[kind], 1 / 6)


def budget(view: View) -> Goods:
    """The resources that I can count on this round, less those promised to purchases."""
    me, placed = view.tribes[0], view.placed[0]
    goods = tuple(
        count + (int(0.85 * mean_yield(me, kind, placed[ground])) if ground in placed else 0)
        for count, (ground, kind) in zip(me.goods, list(GROUNDS.items())[1:], strict=True)
    )
    for place in (*view.buildings, *view.cards):
        if place in placed and (paid := best_payment(view, place, goods)):
            goods = tuple(have - cost for have, cost in zip(goods, paid, strict=True))
    return goods


def hunters_needed(view: View) -> int:
    me, placed = view.tribes[0], view.placed[0]
    short = me.people + ("hut" in placed) - me.fields - ("field" in placed) - me.food
    if short <= 0 or "hunt" in placed:
        return 0
    return next((n for n in range(1, me.people) if mean_yield(me, "food", n) >= short), me.people)


def placing_value(view: View, place: str, people: int, left: float) -> float:
    """What the people earn there above their wage. The best bargains go first."""
    me, hunters = view.tribes[0], hunters_needed(view)
    if place == "hunt":
        # There is always room on the hunt, so it comes last, with everyone who is left.
        return -1 - 3 * (me.at_home - people) + 2 * (me.at_home <= hunters)
    goods = budget(view)
    if place == "hut":
        worth = (me.people < MOST_PEOPLE) * ((WAGE + 0.9 - FOOD) * left + me.shamans - FOOD)
    elif place in VILLAGE:
        worth = gain_worth(me, "tool" if place == "toolmaker" else "field", 1, left)
    elif place in GROUNDS:
        kind = GROUNDS[place]
        worth = gain_worth(me._replace(goods=goods), kind, mean_yield(me, kind, people), left)
        # A ground is there for whoever is spare, so it need not earn the whole wage.
        worth = WAGE * people + 0.25 * worth - 0.45 * people * min(1, 0.2 + left / 2)
    elif paid := best_payment(view, place, goods):
        worth = purchase_worth(view, place, goods, paid, left)
        is_last = place in view.buildings and view.stacks[list(view.buildings).index(place)] == 1
        if is_last:
            worth += 5 if view.scores[0] + pips(paid) > max(view.scores[1:]) else -15
    else:
        worth = -5
    hungry = max(0, min(people, hunters - (me.at_home - people)))
    return worth - WAGE * people - 4 * hungry


def regular(view: View, option: Option) -> float:
    """Grows early, buys cheap cards that suit the tribe, builds what it can, and feeds everyone."""
    verb, me, left = option[0], view.tribes[0], rounds_left(view)
    if verb == "place":
        return placing_value(view, option[1], option[2], left)
    if verb == "use":
        # Tools before dice, the dearest dice first, and buildings before cards take their goods.
        order = [*VILLAGE, *reversed(GROUNDS), *view.buildings, *view.cards]
        return -order.index(option[1])
    if verb == "tools":
        lasting, single_use = sum(option[1]), sum(option[2])
        amount = (view.roll + lasting + single_use) // PIPS[view.gathering]
        worth = gain_worth(me, view.gathering, amount, max(left, 2))
        if view.gathering == "food":
            worth += 2 * min(0, me.food + me.fields + amount - me.people)
        more_dice = any(place in GROUNDS for place in view.placed[0])
        return worth - lasting * (0.6 if more_dice else 0.01) - single_use * min(0.9, left + 0.1)
    if verb == "buy":
        worth = purchase_worth(view, view.at, me.goods, option[1], left)
        rest = tuple(have - paid for have, paid in zip(me.goods, option[1], strict=True))
        spoiled = sum(
            bool(best_payment(view, place, me.goods)) and not best_payment(view, place, rest)
            for place in view.placed[0]
        )
        return worth - 4 * spoiled
    if verb == "prize":
        return gain_worth(me, option[1], 1, left)
    if verb == "choose":
        return stock_worth([a + b for a, b in zip(me.goods, option[1], strict=True)], max(left, 1))
    if verb == "feed":
        return -spending_cost(me.goods, option[1], left)
    return -view.hunger_penalty if verb == "starve" else -2


class StoneAge(TurnGame):
    name = "stone-age"
    player_counts = (2, 3, 4)
    card_lists = {"cards": "stone_age_cards.csv", "buildings": "stone_age_buildings.csv"}
    settings = (
        Setting("rules.people", 5, "People that a tribe starts with.", low=2, high=MOST_PEOPLE),
        Setting("rules.food", 12, "Food that a tribe starts with.", low=0, high=30),
        Setting("rules.hunger_penalty", 10, "Points lost by a tribe not fed.", low=0, high=30),
        Setting("rules.stack", 7, "Buildings in each stack.", low=1, high=7),
    )
    policies: ClassVar[Mapping[str, Callable[..., float]]] = {"regular": regular}

    def __init__(self, players: int, settings: Mapping[str, Any], chance: Chance) -> None:
        self.players = players
        self.hunger_penalty = settings["rules.hunger_penalty"]
        self.dice = chance.stream("dice")
        self.deck = settings["components.cards"]
        self.boxed = settings["components.buildings"]
        chance.stream("cards").shuffle(self.deck)
        chance.stream("buildings").shuffle(self.boxed)
        self.stacks = {
            f"building {number + 1}": [self.boxed.pop() for _ in range(settings["rules.stack"])]
            for number in range(players)
        }
        self.tribes = [Tribe(settings["rules.people"], settings["rules.food"])] * players
        self.placed: list[dict[str, int]] = [{} for _ in range(players)]
        self.cards: dict[str, Card] = {}
        self.prizes: list[str] = []
        self.at = self.gathering = ""
        self.roll = self.round = self.first = self.seat = 0
        self.hungry_rounds = [0] * players
        self.over = False
        self.start_round()

    @property
    def tribe(self) -> Tribe:
        return self.tribes[self.seat]

    def change(self, **values: Any) -> None:
        self.tribes[self.seat] = self.tribe._replace(**values)

    def gain(self, what: str, amount: int = 1) -> None:
        self.tribes[self.seat] = with_gain(self.tribe, what, amount)

    def spend(self, goods: Goods) -> None:
        for kind, count in zip(RESOURCES, goods, strict=True):
            self.gain(kind, -count)

    def seats_from(self, seat: int) -> list[int]:
        return [(seat + step) % self.players for step in range(self.players)]

    def buildings(self) -> dict[str, Card]:
        return {place: stack[-1] for place, stack in self.stacks.items() if stack}

    def seat_to_move(self) -> int:
        return self.seat

    def placements(self, seat: int) -> list[Option]:
        at_home = self.tribes[seat].at_home
        taken = {place for placed in self.placed for place in placed}
        options: list[Option] = []
        # With fewer than four players, part of the village and of each ground is closed.
        if self.players == 4 or sum(place in taken for place in VILLAGE) < 2:
            for place, people in VILLAGE.items():
                if place not in taken and people <= at_home:
                    options.append(("place", place, people))
        for ground in GROUNDS:
            groups = [placed[ground] for placed in self.placed if ground in placed]
            is_open = ground == "hunt" or self.players == 4 or len(groups) < self.players - 1
            if is_open and ground not in self.placed[seat]:
                room = at_home if ground == "hunt" else min(at_home, ROOM_ON_A_GROUND - sum(groups))
                options += [("place", ground, people) for people in range(1, room + 1)]
        if at_home:
            options += [("place", p, 1) for p in (*self.cards, *self.stacks) if p not in taken]
        return options

    def payments(self) -> list[Goods]:
        if self.at in self.cards:
            return handfuls(self.tribe.goods, CARD_COSTS[self.at], CARD_COSTS[self.at])
        return building_payments(self.stacks[self.at][-1], self.tribe.goods)

    def options(self) -> Sequence[Option]:
        tribe = self.tribe
        if self.step == "place":
            return self.placements(self.seat)
        if self.step == "use":
            return [("use", place) for place in sorted(self.placed[self.seat])]
        if self.step == "tools":
            choices = product(subsets(tribe.ready_tools), subsets(tribe.single_use_tools))
            return [("tools", lasting, single_use) for lasting, single_use in choices]
        if self.step == "buy":
            return [("decline",), *(("buy", goods) for goods in self.payments())]
        if self.step == "prize":
            return [("prize", prize) for prize in PRIZES if prize in self.prizes]
        if self.step == "choose":
            count = self.cards[self.at]["amount"]
            return [("choose", goods) for goods in handfuls([count] * 4, count, count)]
        short = tribe.people - tribe.food
        return [("starve",), *(("feed", goods) for goods in handfuls(tribe.goods, short, short))]

    def play(self, option: Option) -> str:
        verb, seat, round_before = option[0], self.seat, self.round
        told = ""
        if verb == "place":
            told = self.place(option[1], option[2])
        elif verb == "use":
            told = self.use(option[1])
        elif verb == "tools":
            told = self.gather(option[1], option[2])
        elif verb == "buy":
            told = self.buy(option[1])
        elif verb == "decline":
            self.next_job()
        elif verb == "prize":
            self.gain(option[1])
            self.prizes.remove(option[1])
            self.seat = (seat + 1) % self.players  # after the last prize, back to the buyer
            if not self.prizes:
                self.next_job()
        elif verb == "choose":
            for kind, count in zip(RESOURCES, option[1], strict=True):
                self.gain(kind, count)
            self.cards.pop(self.at)
            self.next_job()
        else:
            if verb == "feed":
                self.spend(option[1])
            else:
                self.gain("points", -self.hunger_penalty)
                self.hungry_rounds[seat] += 1
            self.change(food=0)
            self.feed(self.seats_from(self.first).index(seat) + 1)
        if self.round != round_before or self.over:
            stores = [(tribe.food, *tribe.goods) for tribe in self.tribes]
            told += f" The round ends. Scores {self.scores()}, food and resources {stores}."
        return told.strip()

    def start_round(self) -> None:
        row = list(self.cards.values())
        missing = len(CARD_COSTS) - len(row)
        if missing > len(self.deck) or not all(self.stacks.values()):
            self.over = True
            return
        row += [self.deck.pop() for _ in range(missing)]
        self.cards = dict(zip(CARD_COSTS, row, strict=True))
        self.tribes = [
            tribe._replace(at_home=tribe.people, ready_tools=tuple(filter(None, tribe.tools)))
            for tribe in self.tribes
        ]
        self.first = self.seat = self.round % self.players
        self.round += 1
        self.step = "place"

    def place(self, place: str, people: int) -> str:
        self.placed[self.seat][place] = people
        self.change(at_home=self.tribe.at_home - people)
        for seat in self.seats_from(self.seat + 1):
            if self.placements(seat):
                self.seat = seat
                break
        else:
            self.next_job()
        offer = self.cards.get(place) or self.buildings().get(place)
        return f"For {offer}." if offer else ""

    def next_job(self) -> None:
        """Each tribe in turn uses all its places, in the order that it likes."""
        self.at, self.gathering, self.roll = "", "", 0
        for seat in self.seats_from(self.first):
            if self.placed[seat]:
                self.seat, self.step = seat, "use"
                return
        self.tribes = [with_gain(tribe, "food", tribe.fields) for tribe in self.tribes]
        self.feed(0)

    def use(self, place: str) -> str:
        people, self.at = self.placed[self.seat].pop(place), place
        if place in GROUNDS:
            return self.roll_for(GROUNDS[place], people)
        if place == "hut":
            self.change(people=min(self.tribe.people + 1, MOST_PEOPLE))
        elif place in VILLAGE:
            self.gain("tool" if place == "toolmaker" else "field")
        elif self.payments():
            self.step = "buy"
            return ""
        self.next_job()
        return "" if place in VILLAGE else "Cannot pay."

    def roll_for(self, kind: str, dice: int) -> str:
        self.gathering, self.roll = kind, sum(self.dice.randint(1, 6) for _ in range(dice))
        told = f"Rolls {self.roll}."
        if self.tribe.ready_tools or self.tribe.single_use_tools:
            self.step = "tools"
            return told
        return f"{told} {self.gather((), ())}"

    def gather(self, lasting: tuple[int, ...], single_use: tuple[int, ...]) -> str:
        kind = self.gathering
        amount = (self.roll + sum(lasting) + sum(single_use)) // PIPS[kind]
        self.gain(kind, amount)
        self.change(
            ready_tools=without(self.tribe.ready_tools, lasting),
            single_use_tools=without(self.tribe.single_use_tools, single_use),
        )
        self.next_job()
        return f"Gets {amount} {kind}."

    def buy(self, goods: Goods) -> str:
        self.spend(goods)
        if self.at in self.stacks:
            building = self.stacks[self.at].pop()
            points = building["points"] or pips(goods)
            self.change(points=self.tribe.points + points, buildings=self.tribe.buildings + 1)
            self.next_job()
            return f"Builds {building} for {points} points."
        card = self.cards[self.at]
        gift, told = card["gift"], f"Takes {card}."
        self.tribes[self.seat] = with_card(self.tribe, card)
        if gift == "any resources":
            self.step = "choose"
            return told
        self.cards.pop(self.at)
        if gift == "shared dice":
            self.prizes = sorted(PRIZES[self.dice.randint(0, 5)] for _ in range(self.players))
            self.step = "prize"
            return f"{told} The dice offer {', '.join(self.prizes)}."
        if gift.endswith(" dice"):
            return f"{told} {self.roll_for(gift.split()[0], card['amount'])}"
        if gift != "card":
            self.gain(gift, card["amount"])
        elif self.deck:
            told += f" Draws {self.deck[-1]}."
            self.tribes[self.seat] = with_card(self.tribe, self.deck.pop())
        self.next_job()
        return told

    def feed(self, already_fed: int) -> None:
        """Feeds the tribes in turn, and stops to ask any that is short of food."""
        for seat in self.seats_from(self.first)[already_fed:]:
            self.seat = seat
            if self.tribe.food < self.tribe.people:
                self.step = "feed"
                return
            self.gain("food", -self.tribe.people)
        self.start_round()

    def view(self, seat: int) -> View:
        seats, scores = self.seats_from(seat), self.scores()
        return View(
            step=self.step,
            round=self.round,
            first_player=seats.index(self.first),
            tribes=tuple(self.tribes[s] for s in seats),
            placed=tuple(dict(self.placed[s]) for s in seats),
            cards=dict(self.cards),
            buildings=self.buildings(),
            stacks=tuple(map(len, self.stacks.values())),
            deck=len(self.deck),
            at=self.at,
            gathering=self.gathering,
            roll=self.roll,
            prizes=tuple(self.prizes),
            scores=tuple(scores[s] for s in seats),
            hunger_penalty=self.hunger_penalty,
        )

    def scores(self) -> list[int]:
        return [final_score(tribe) for tribe in self.tribes]

    def winners(self) -> list[int] | None:
        if not self.over:
            return None
        ranks = [(final_score(t), t.fields + sum(t.tools) + t.people) for t in self.tribes]
        return [seat for seat, rank in enumerate(ranks) if rank == max(ranks)]

    def rounds(self) -> int:
        return self.round

    def measures(self, seat: int) -> dict[str, int]:
        tribe = self.tribes[seat]
        return {
            "people": tribe.people,
            "fields": tribe.fields,
            "tools": sum(tribe.tools),
            "buildings": tribe.buildings,
            "hungry_rounds": self.hungry_rounds[seat],
        }

    def tags(self, option: Option) -> list[str]:
        verb = option[0]
        if verb == "place":
            return [option[1].split()[0]]
        if verb == "buy":
            return [(self.cards.get(self.at) or self.stacks[self.at][-1])["name"]]
        if verb == "tools":
            return ["use tools"] if option[1] or option[2] else []
        return {"feed": ["eat resources"], "starve": ["starve"]}.get(verb, [])

    def redraw(self, seat: int, random: Random) -> None:
        random.shuffle(self.deck)
        for stack in self.stacks.values():
            self.boxed += stack[:-1]
        random.shuffle(self.boxed)
        for stack in self.stacks.values():
            stack[:-1] = [self.boxed.pop() for _ in stack[:-1]]
