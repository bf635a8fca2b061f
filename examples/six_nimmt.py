"""6 nimmt! Only its rules and numbers; simlab is not affiliated with its makers."""

from simlab import Pile, Setting, TableGame


class SixNimmt(TableGame):
    name = "six-nimmt"
    player_counts = (2, 3, 4, 5, 6)
    card_lists = {"deck": "six_nimmt.csv"}
    settings = [Setting("rules.limit", 66, "So many bulls end the game.", 1, 200)]

    def set_up(self):
        for player in self.players:
            player.bulls = 0

    def play(self):
        while all(player.bulls < self.settings["rules.limit"] for player in self.players):
            self.deal()
            for _ in self.rounds(10):
                with self.at_once():
                    for player in self.players:
                        player.hand.move(player.choose("play", player.hand), player.played)
                for player in sorted(self.players, key=lambda player: player.played.top.number):
                    self.place(player, player.played.top)

    def deal(self):
        self.deck = Pile(self.cards("deck"), seen_by="nobody")
        self.deck.shuffle()
        self.rows, self.taken = [Pile() for _ in range(4)], Pile()
        for row in self.rows:
            self.deck.deal(row)
        for player in self.players:
            player.hand, player.played = Pile(seen_by="owner"), Pile()
            self.deck.deal(player.hand, 10)

    def place(self, player, card):
        lower = [row for row in self.rows if row.top.number < card.number]
        if lower:
            row = max(lower, key=lambda row: row.top.number)
        else:
            row = player.choose("take", self.rows)
        if not lower or len(row) == 5:
            player.bulls += row.total("bulls")
            row.move_all(self.taken)
        player.played.move(card, row)

    def score(self, player):
        return -player.bulls
