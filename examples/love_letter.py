"""Love Letter. Only its rules and numbers; simlab is not affiliated with its makers."""

from simlab import Pile, TableGame

TOKENS_TO_WIN = {2: 7, 3: 5, 4: 4}


class LoveLetter(TableGame):
    name = "love-letter"
    player_counts = (2, 3, 4)
    card_lists = {"deck": "love_letter.csv"}

    def set_up(self):
        for player in self.players:
            player.tokens = 0

    def play(self):
        first = self.players[0]
        for _ in self.rounds():
            self.deal()
            winners = self.play_round(first)
            for player in winners:
                player.tokens += 1
            first = winners[0]
            goal = TOKENS_TO_WIN[len(self.players)]
            if champions := [player for player in winners if player.tokens == goal]:
                return champions

    def deal(self):
        self.deck = Pile(self.cards("deck"), seen_by="nobody")
        self.deck.shuffle()
        self.spare, self.face_up = Pile(seen_by="nobody"), Pile()
        self.deck.deal(self.spare)
        if len(self.players) == 2:
            self.deck.deal(self.face_up, 3)
        for player in self.players:
            player.hand, player.played = Pile(seen_by="owner"), Pile()
            player.is_out = player.is_safe = False
            self.deck.deal(player.hand)

    def play_round(self, first):
        for player in self.turns(first):
            self.take_turn(player)
            left = [player for player in self.players if not player.is_out]
            if len(left) == 1 or not self.deck:
                break
        ranks = {player: (player.hand.top.rank, player.played.total("rank")) for player in left}
        return [player for player in left if ranks[player] == max(ranks.values())]

    def take_turn(self, player):
        player.is_safe = False
        hand = player.hand
        self.deck.deal(hand)
        is_caught = "Countess" in hand and ("King" in hand or "Prince" in hand)
        card = player.choose("play", hand.where(name="Countess") if is_caught else hand)
        hand.move(card, player.played)
        targets = [rival for rival in player.rivals if not (rival.is_out or rival.is_safe)]
        match card.name:
            case "Princess":
                self.knock_out(player)
            case "Handmaid":
                player.is_safe = True
            case "Prince":
                self.replace_hand(player.choose("target", [*targets, player], about=card))
            case "Guard" | "Priest" | "Baron" | "King" if targets:
                self.confront(player, player.choose("target", targets, about=card), card)

    def confront(self, player, rival, card):
        match card.name:
            case "Guard":
                others = [other for other in self.cards("deck") if other.name != "Guard"]
                if player.choose("guess", others, about=rival) in rival.hand:
                    self.knock_out(rival)
            case "Priest":
                player.look_at(rival.hand)
            case "Baron":
                [theirs], [mine] = player.look_at(rival.hand), rival.look_at(player.hand)
                if mine.rank != theirs.rank:
                    self.knock_out(player if mine.rank < theirs.rank else rival)
            case "King":
                player.hand, rival.hand = rival.hand, player.hand

    def replace_hand(self, player):
        if "Princess" in player.hand:
            self.knock_out(player)
        else:
            player.hand.move_all(player.played)
            (self.deck or self.spare).deal(player.hand)

    def knock_out(self, player):
        player.hand.move_all(player.played)
        player.is_out = True

    def score(self, player):
        return player.tokens
