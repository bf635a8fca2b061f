"""Dominion's base set. Only its rules and numbers; simlab is not affiliated with its makers.

Each game has ten of the 26 kingdom cards. Treasures are played by themselves after the actions.
The columns of dominion.csv say what a card gives. A method of its name says what else it does.
"""

from simlab import Pile, TableGame


def big_money(view, option):
    """Buys only money and victory cards."""
    card = option.choice
    if card is None:
        return 0
    if option.action != "buy":
        return card.type != "treasure" or -card.coins
    provinces = len(view.supply["Province"])
    worth = {"Province": 10, "Gold": 7, "Silver": 4}
    worth["Duchy"] = 9 if provinces <= 4 else 5 if provinces == 5 else -1
    worth["Estate"] = 8 if provinces <= 2 else -1
    return worth.get(card.name, -1)


class Dominion(TableGame):
    name = "dominion"
    player_counts = (2, 3, 4)
    card_lists = {"cards": "dominion.csv"}
    policies = {"big_money": big_money}
    max_moves = 2000

    def set_up(self):
        box = self.cards("cards").by("name")
        for player in self.players:
            player.hand, player.in_play, player.discards = Pile(seen_by="owner"), Pile(), Pile()
            player.deck = Pile(seen_by="nobody", refill_from=player.discards)
            for name in ["Copper"] * 7 + ["Estate"] * 3:
                player.discards.add(box[name].pop())
            player.deck.deal(player.hand, 5)
        kinds = [copies[0] for copies in box.values()]
        staples = [card for card in kinds if card.staple]
        kingdom = self.pick("kingdom", [card for card in kinds if not card.staple], 10)
        self.supply = {
            card.name: Pile(box[card.name][: self.pile_size(card)]) for card in staples + kingdom
        }
        self.trash = Pile()
        self.actions = self.buys = self.coins = self.merchants = self.empty_piles = 0

    def pile_size(self, card):
        """None for all that there are."""
        if card.type == "victory":
            return 8 if len(self.players) == 2 else 12
        return 10 * (len(self.players) - 1) if card.type == "curse" else None

    def play(self):
        for player in self.turns():
            self.take_turn(player)
            if not self.supply["Province"] or self.empty_piles >= 3:
                return

    def take_turn(self, player):
        hand = player.hand
        self.actions, self.buys, self.coins, self.merchants = 1, 1, 0, 0
        while self.actions and (
            card := player.choose("play", hand.where(type="action"), optional=True)
        ):
            self.actions -= 1
            hand.move(card, player.in_play)
            self.resolve(player, card)
        treasures = hand.where(type="treasure")
        self.coins += treasures.total("coins") + self.merchants * ("Silver" in treasures)
        hand.move(treasures, player.in_play)
        while self.buys and (card := player.choose("buy", self.on_sale(self.coins), optional=True)):
            self.buys -= 1
            self.coins -= card.cost
            self.gain(card.name, player.discards)
        hand.move_all(player.discards)
        player.in_play.move_all(player.discards)
        player.deck.deal(hand, 5)

    def score(self, player):
        cards = player.cards
        return cards.total("points") + cards.count("Gardens") * (len(cards) // 10)

    def tie_break(self, player):
        return -player.turns_taken

    def give(self, player, card):
        player.discards.add(card)

    # What many cards do.

    def resolve(self, player, card):
        player.deck.deal(player.hand, card.cards)
        self.actions += card.actions
        self.buys += card.buys
        self.coins += card.coins
        if effect := getattr(self, card.name.lower().replace(" ", "_"), None):
            effect(player)

    def on_sale(self, most):
        return [pile[0] for pile in self.supply.values() if pile and pile[0].cost <= most]

    def gain(self, name, to):
        pile = self.supply[name]
        if pile.deal(to) and not pile:
            self.empty_piles += 1

    def gain_one_of(self, player, cards, to):
        if cards:
            self.gain(player.choose("gain", cards).name, to)

    def victims(self, player):
        for rival in player.rivals:
            if "Moat" in rival.hand and rival.agrees("reveal Moat"):
                rival.hand.reveal("Moat")
            else:
                yield rival

    # The kingdom. Village, Smithy, Moat and the like need nothing more than their columns.

    def artisan(self, player):
        self.gain_one_of(player, self.on_sale(5), player.hand)
        if player.hand:
            player.hand.move(player.choose("put on deck", player.hand), player.deck)

    def bandit(self, player):
        self.gain("Gold", player.discards)
        for rival in self.victims(player):
            shown = Pile()
            rival.deck.deal(shown, 2)
            if loot := [card for card in shown.where(type="treasure") if card.name != "Copper"]:
                shown.move(rival.choose("trash", loot), self.trash)
            shown.move_all(rival.discards)

    def bureaucrat(self, player):
        self.gain("Silver", player.deck)
        for rival in self.victims(player):
            if victories := rival.hand.where(type="victory"):
                rival.hand.move(rival.choose("put on deck", victories), rival.deck, face_up=True)
            else:
                rival.hand.reveal()

    def cellar(self, player):
        cards = player.choose_some("discard and redraw", player.hand)
        player.hand.move(cards, player.discards)
        player.deck.deal(player.hand, len(cards))

    def chapel(self, player):
        for _ in range(4):
            if not (card := player.choose("trash", player.hand, optional=True)):
                break
            player.hand.move(card, self.trash)

    def council_room(self, player):
        for rival in player.rivals:
            rival.deck.deal(rival.hand)

    def harbinger(self, player):
        if card := player.choose("put back on deck", player.discards, optional=True):
            player.discards.move(card, player.deck)

    def library(self, player):
        aside = Pile()
        while len(player.hand) < 7 and (drawn := player.deck.deal(player.hand)):
            if drawn[0].type == "action" and player.agrees("set aside", drawn[0]):
                player.hand.move(drawn, aside)
        aside.move_all(player.discards)

    def merchant(self, player):
        self.merchants += 1

    def militia(self, player):
        for rival in self.victims(player):
            while len(rival.hand) > 3:
                rival.hand.move(rival.choose("discard", rival.hand), rival.discards)

    def mine(self, player):
        treasures = player.hand.where(type="treasure")
        if card := player.choose("trash for a better one", treasures, optional=True):
            player.hand.move(card, self.trash)
            better = [other for other in self.on_sale(card.cost + 3) if other.type == "treasure"]
            self.gain_one_of(player, better, player.hand)

    def moneylender(self, player):
        if "Copper" in player.hand and player.agrees("trash Copper for 3"):
            player.hand.move("Copper", self.trash)
            self.coins += 3

    def poacher(self, player):
        for _ in range(min(self.empty_piles, len(player.hand))):
            player.hand.move(player.choose("discard", player.hand), player.discards)

    def remodel(self, player):
        if player.hand:
            card = player.choose("trash for a better one", player.hand)
            player.hand.move(card, self.trash)
            self.gain_one_of(player, self.on_sale(card.cost + 2), player.discards)

    def sentry(self, player):
        seen = Pile(seen_by=player)
        player.deck.deal(seen, 2)
        for prompt, to in (("trash", self.trash), ("discard", player.discards)):
            seen.move(player.choose_some(prompt, seen), to)
        while seen:
            seen.move(player.choose("put on deck", seen), player.deck)

    def throne_room(self, player):
        if card := player.choose("play twice", player.hand.where(type="action"), optional=True):
            player.hand.move(card, player.in_play)
            self.resolve(player, card)
            self.resolve(player, card)

    def vassal(self, player):
        for card in player.deck.deal(player.discards):
            if card.type == "action" and player.agrees("play", card):
                player.discards.deal(player.in_play)
                self.resolve(player, card)

    def witch(self, player):
        for rival in self.victims(player):
            self.gain("Curse", rival.discards)

    def workshop(self, player):
        self.gain_one_of(player, self.on_sale(4), player.discards)
