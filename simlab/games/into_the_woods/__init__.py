"""Into the Woods, a card race. `rules` reads top to bottom; `view` is what policies import."""
