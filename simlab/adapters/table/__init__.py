"""Games whose rules are written straight through, as a rulebook tells them."""
