"""Saltmarsh, a deck-builder. Two harbours have ten seasons in which to grow famous.

    simlab run examples/saltmarsh.py

Each starts with seven skiffs. On your turn you draw five cards and play them all. Then you buy what
you like from the row, and keep your change. The oldest card left in the row sails away, and the row
is filled up. The most fame wins, and coins break a tie.

The cards are in saltmarsh.csv. saltmarsh_draft.csv has three flaws, for a card study to find.

    coins, fame     gained each time that the card is played
    draw            more cards to draw and play
    scrap           skiffs played with it that leave your deck for good
    renown          fame gained once, when you buy it
    partner, bonus  more fame each time, if you own the partner
"""

from simlab import Pile, Setting, TableGame

SKIFF = "Skiff"


def trader(view, option, thrift=0.5):
    """Buys the card that should bring the most fame for its price. `thrift` values a coin kept."""
    card, owned, seasons_left = option.choice, view.me.cards, view.seasons_left
    if card is None:
        return 0
    plays = 4 * seasons_left / (len(owned) + seasons_left / 2)
    usual_card = 2
    each_play = card.coins + card.fame + usual_card * (card.draw - 1)
    if card.scrap:
        each_play += card.scrap * owned.count(SKIFF) * seasons_left / 50
    if card.partner and card.partner in owned:
        each_play += card.bonus
    price = thrift * card.cost if seasons_left else 0
    return plays * each_play + card.renown - price


class Saltmarsh(TableGame):
    name = "saltmarsh"
    card_lists = {"market": "saltmarsh.csv"}
    settings = (
        Setting("rules.seasons", 10, "Turns for each player.", low=1, high=30),
        Setting("rules.hand", 5, "Cards drawn each turn.", low=1, high=10),
        Setting("rules.row", 5, "Cards on sale.", low=1, high=10),
        Setting("seat.1.coins", 0, "Coins with which the first player starts.", low=0, high=20),
        Setting("seat.2.coins", 0, "Coins with which the second player starts.", low=0, high=20),
    )
    policies = {"trader": trader}

    def set_up(self):
        self.supply = Pile(self.cards("market"), seen_by="nobody")
        self.supply.shuffle()
        self.row, self.scrapped = Pile(), Pile()
        self.seasons_left = self.settings["rules.seasons"]
        for player in self.players:
            player.hand, player.discards = Pile(), Pile([SKIFF] * 7)
            player.deck = Pile(seen_by="nobody", refill_from=player.discards)
            player.coins, player.fame = self.settings[f"seat.{player.seat + 1}.coins"], 0

    def play(self):
        seasons = self.settings["rules.seasons"]
        for player in self.turns(rounds=seasons):
            self.seasons_left = seasons - player.turns_taken
            self.supply.deal(self.row, self.settings["rules.row"] - len(self.row))
            self.play_hand(player)
            while card := player.choose("buy", self.affordable(player), optional=True):
                player.coins -= card.cost
                player.fame += card.renown
                self.row.move(card, player.discards)
            if self.row:
                self.row.move(self.row[0], self.supply, bottom=True)

    def play_hand(self, player):
        hand, to_scrap = player.hand, 0
        player.deck.deal(hand, self.settings["rules.hand"])
        for card in hand:  # the hand grows as cards are drawn
            if card == SKIFF:
                player.coins += 1
                continue
            player.coins += card.coins
            player.fame += card.fame
            if card.partner and card.partner in player.cards:
                player.fame += card.bonus
            player.deck.deal(hand, card.draw)
            to_scrap += card.scrap
        if to_scrap:
            hand.move([SKIFF] * min(to_scrap, hand.count(SKIFF)), self.scrapped)
        hand.move_all(player.discards)

    def affordable(self, player):
        return [card for card in self.row if card.cost <= player.coins]

    def score(self, player):
        return player.fame

    def tie_break(self, player):
        return player.coins

    def give(self, player, card):
        """The card study hands a player a card for nothing, to see what it is worth."""
        player.discards.add(card)
        player.fame += card.renown
