"""Lost Cities, one deal. Only its rules and numbers; simlab is not affiliated with its makers."""

from simlab import Pile, TableGame

COLOURS = ("yellow", "blue", "white", "green", "red")


class LostCities(TableGame):
    name = "lost-cities"
    card_lists = {"deck": "lost_cities.csv"}
    max_moves = 400  # players could trade discards for ever

    def set_up(self):
        self.deck = Pile(self.cards("deck"), seen_by="nobody")
        self.deck.shuffle()
        self.discards = {colour: Pile() for colour in COLOURS}
        for player in self.players:
            player.hand = Pile(seen_by="owner")
            player.trips = {colour: Pile() for colour in COLOURS}
            self.deck.deal(player.hand, 8)

    def play(self):
        for player in self.turns():
            fitting = [card for card in player.hand if self.fits(card, player.trips[card.colour])]
            action, card = player.choose_action(lay=fitting, discard=player.hand)
            piles = player.trips if action == "lay" else self.discards
            player.hand.move(card, piles[card.colour])
            barred = card.colour if action == "discard" else None
            on_offer = [colour for colour in COLOURS if self.discards[colour] and colour != barred]
            colour = player.choose("draw from", on_offer, optional=True)
            (self.discards[colour] if colour else self.deck).deal(player.hand)
            if not self.deck:
                return

    def fits(self, card, trip):
        return not trip or card.value >= trip.top.value

    def score(self, player):
        """A wager has the value 0, and multiplies its trip's result."""
        return sum(
            (trip.total("value") - 20) * (1 + len(trip.where(value=0))) + 20 * (len(trip) >= 8)
            for trip in player.trips.values()
            if trip
        )
