import random

import pytest

from simlab.compile.chance import sort_by_keys


@pytest.mark.parametrize("largest_key", [2, 2**63 - 1])
@pytest.mark.parametrize("count", [0, 1, 2, 40])
def test_sorting_by_keys_is_a_stable_sort_even_when_keys_collide(count, largest_key):
    luck = random.Random(count)
    keys = [luck.randint(0, largest_key) for _ in range(count)]
    cards = [*range(count), "beyond the count"]
    sort_by_keys(cards, keys + [0] * count, count)
    assert cards == [*sorted(range(count), key=keys.__getitem__), "beyond the count"]
