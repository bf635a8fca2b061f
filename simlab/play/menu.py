"""A person's options as a list, and what a typed answer picks from it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

_NUMBER = re.compile(r"-?[0-9]+")


def plain(typed: str) -> str:
    """Whatever the case, the spacing and the keyboard. `2.` and `2)` are `2`."""
    words = " ".join(unicodedata.normalize("NFKC", typed).casefold().split())
    return re.sub(r"^([0-9]+)[.)]$", r"\1", words)


class Menu:
    """Options that are numbers go by themselves, or typing 5 could take square 6."""

    def __init__(self, options: Sequence[str]) -> None:
        self.options, self._words = options, list(map(plain, options))
        numbers = [words for words in self._words if _NUMBER.fullmatch(words)]
        #: What to type for each option. Copies of a card have the same.
        self.keys = [str(place) for place in range(1, len(options) + 1)]
        if numbers:
            spare = (key for key in self.keys if key not in numbers)
            self.keys = [words if words in numbers else next(spare) for words in self._words]

    def lines(self) -> Iterator[str]:
        if self.keys == self._words:
            yield f"  Choose from: {', '.join(self.options)}"
        else:
            yield from (f"  {self.entry(index)}" for index in range(len(self.options)))

    def entry(self, index: int) -> str:
        key = self.keys[index].rjust(max(map(len, self.keys)))
        return key if self.keys[index] == self._words[index] else f"{key}) {self.options[index]}"

    def find(self, words: str) -> int | None:
        """Only whole matches count: a slip of the finger must not make a move."""
        if not words:
            return None
        names = [full.partition(" (")[0] for full in self._words]
        unmistakable = [name if names.count(name) == 1 else None for name in names]
        for known in (self.keys, self._words, unmistakable):
            if words in known:
                return known.index(words)
        return None
