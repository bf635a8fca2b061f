"""Seeded random Woodlands positions, made to expose a scorer's mistakes.

Items crowd the hero's own area and often share fields, so that order, detours and trade-offs
matter. Their numbers stay low because the reference scorer's search is exponential in them.
Only lists and dicts are iterated, so a seed gives the same position in every process.
"""

import random

Field = tuple[int, int]  # column and row, from 0 at the top left

CHAPTERS = tuple(
    f"{story}-{number}"
    for story, length in (("red", 4), ("robin", 5), ("arthur", 4), ("dracula", 5))
    for number in range(1, length + 1)
)

SIZE = 9
FIELDS = [(x, y) for y in range(SIZE) for x in range(SIZE)]
DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))
PATH, FOREST, WATER, BRAMBLES = ".", "#", "~", "x"


def random_position(rng: random.Random, chapter: str) -> dict:
    """Return a valid position for the chapter, in the form that `tomllib` gives."""
    if chapter not in CHAPTERS:
        raise ValueError(f"no such chapter: {chapter!r}")
    draft = _Draft(rng, chapter)
    position = {"name": f"random {chapter}", "chapter": chapter, "hero": _name(draft.hero)}
    _add_story(draft, chapter)
    _add_loot(draft, chapter)
    if draft.chance(0.3):
        position["expert"] = rng.choice(["troll", "unicorn"])
        _add_expert_sheet(draft, position["expert"])
    if draft.chance(0.3):
        _add_tile_features(draft)
    if draft.chance(0.4):
        position["leader"] = True
    if draft.chance(0.12):
        position["missing_tiles"] = rng.randint(1, 2)
    if draft.chance(0.35):
        position["keys"] = rng.randint(1, 2)
    if draft.chance(0.6 if chapter == "dracula-4" else 0.1):
        colours = rng.sample(["red", "blue", "green", "yellow"], rng.randint(1, 4))
        position["gems"] = {colour: rng.randint(1, 2) for colour in colours}
    if draft.chance(0.2):
        position["immunity"] = True
    position["terrain"] = "".join(
        "".join(draft.terrain[x, y] for x in range(SIZE)) + "\n" for y in range(SIZE)
    )
    position["items"] = draft.items
    return position


def _name(field: Field) -> str:
    return f"{'ABCDEFGHI'[field[0]]}{field[1] + 1}"


def _names(fields: list[Field]) -> list[str]:
    return [_name(field) for field in fields]


def _ray(origin: Field, direction: Field, length: int) -> list[Field]:
    """Return up to `length` fields beyond the origin, in a straight line, that are on the board."""
    ray = [
        (origin[0] + n * direction[0], origin[1] + n * direction[1]) for n in range(1, length + 1)
    ]
    return [(x, y) for x, y in ray if 0 <= x < SIZE and 0 <= y < SIZE]


def _beside(field: Field) -> list[Field]:
    return [other for direction in DIRECTIONS for other in _ray(field, direction, 1)]


def _random_terrain(rng: random.Random) -> dict[Field, str]:
    """Cut corridors, loops and clearings into a forest, then scatter water and brambles."""
    path: list[Field] = []
    for _ in range(rng.randint(3, 7)):
        x, y = origin = rng.choice(path if path and rng.random() < 0.65 else FIELDS)
        shape = rng.choice(["corridor", "corridor", "corridor", "loop", "clearing"])
        if shape == "corridor":
            path.append(origin)
            for _ in range(rng.randint(1, 3)):
                path += _ray(path[-1], rng.choice(DIRECTIONS), rng.randint(2, 5))
            continue
        width, height = (rng.randint(*((3, 5) if shape == "loop" else (2, 3))) for _ in range(2))
        left, top = min(x, SIZE - width), min(y, SIZE - height)
        path += [
            (left + dx, top + dy)
            for dx in range(width)
            for dy in range(height)
            if shape == "clearing" or dx in (0, width - 1) or dy in (0, height - 1)
        ]
    water, brambles = rng.choice([(0, 0), (0.15, 0.1), (0.3, 0.3)])
    terrain = {field: BRAMBLES if rng.random() < brambles else FOREST for field in FIELDS}
    return terrain | {field: WATER if rng.random() < water else PATH for field in path}


class _Draft:
    """A landscape and a hero, and the items printed on them so far."""

    def __init__(self, rng: random.Random, chapter: str):
        self.rng = rng
        self.terrain = _random_terrain(rng)
        self.ground = {f: PATH if symbol == WATER else symbol for f, symbol in self.terrain.items()}
        self.path = [field for field in FIELDS if self.ground[field] == PATH]
        self.forest = [field for field in FIELDS if self.ground[field] == FOREST]
        walkable = self.forest if chapter == "robin-5" and self.chance(0.7) else self.path
        self.hero = rng.choice(walkable if walkable and self.chance(0.88) else FIELDS)
        self.home = self.area(self.hero)
        self.reachable = list(self.home)  # the hidden passage may extend it
        self.other_paths = [field for field in self.path if field not in self.home]
        self.crowding = rng.choice([0, 0.1, 0.1, 0.35])
        self.used = [self.hero]
        self.items: dict[str, list] = {}

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def repeat(self, least: int, most: int) -> range:
        return range(self.rng.randint(least, most))

    def area(self, origin: Field) -> list[Field]:
        area = [origin]
        for field in area:
            area += [
                f for f in _beside(field) if f not in area and self.ground[f] == self.ground[origin]
            ]
        return area

    def spot(self, likely: list[Field] | None = None) -> Field:
        """Choose a field: mostly a likely one (by default, one the hero can get to)."""
        likely = self.reachable if likely is None else likely
        if self.chance(self.crowding):
            field = self.rng.choice(self.used)
        else:
            field = self.rng.choice(likely if likely and self.chance(0.8) else FIELDS)
        self.used.append(field)
        return field

    def add(self, kind: str, entry: str | dict) -> None:
        self.items.setdefault(kind, []).append(entry)

    def one(self, kind: str, likely: list[Field] | None = None) -> Field:
        """Print a kind that appears once, or now and then leave it out. Return its field."""
        field = self.spot(likely)
        if self.chance(0.96):
            self.add(kind, _name(field))
        return field

    def some(self, kind: str, least: int, most: int, likely: list[Field] | None = None) -> None:
        for _ in self.repeat(least, most):
            self.add(kind, _name(self.spot(likely)))

    def trail(self, first: Field, length: int, taken: list[Field]) -> list[Field]:
        """Return up to `length` consecutive untaken fields, mostly along the path."""
        trail = [first]
        while len(trail) < length:
            free = [f for f in _beside(trail[-1]) if f not in trail and f not in taken]
            if not free:
                break
            on_path = [field for field in free if self.ground[field] == PATH]
            trail.append(self.rng.choice(on_path if on_path and self.chance(0.92) else free))
        self.used += trail[1:]
        return trail


def _add_story(draft: _Draft, chapter: str) -> None:
    one, some, rng = draft.one, draft.some, draft.rng
    match chapter:
        case "red-1":
            one("signpost")
            some("strawberry", 1, 5)
        case "red-2":
            one("signpost")
            some("green_mushroom", 1, 4)
            some("red_mushroom", 1, 4)
        case "red-3":
            one("house")
            some("fox", 1, 5, FIELDS)
            some("rabbit", 1, 6, FIELDS)
        case "red-4":
            one("grandmother")
            one("hunter", draft.area(one("wolf", draft.other_paths)))
        case "robin-1":
            some("friend", 1, 3)
            some("wolf", 0, 3, draft.path)
        case "robin-2":
            one("sheriff")
            hidden = rng.randint(0, 12) if draft.chance(0.8) else 12
            for number in range(12):
                fields = draft.forest if number < hidden else draft.path + FIELDS
                draft.add("townsperson", _name(rng.choice(fields or FIELDS)))
        case "robin-3":
            one("abbey")
            _add_watching_soldiers(draft)
        case "robin-4":
            some("arrow", 1, 4)
            some("soldier", 1, 4)
        case "robin-5":
            one("arrow")
            one("sheriff")
            some("outlaw", 1, 3, draft.area(one("castle", draft.path)))
        case "arthur-1":
            one("sword")
            one("merlin")
            some("hail_cloud", 0, 4, FIELDS)
            some("thunder_cloud", 0, 2, draft.path)
        case "arthur-2":
            for kind in ("ring", "guinevere", "merlin", "crown", "throne", "round_table"):
                one(kind, draft.home + draft.path + FIELDS)
            some("knight", 0, 3, FIELDS)
        case "arthur-3":
            one("sword")
            one("saxon_king")
            some("silver_banner", 1, 6, draft.path)
            some("red_banner", 0, 4, FIELDS)
        case "arthur-4":
            hall = draft.area(one("round_table", draft.path))
            for _ in draft.repeat(2, 6):
                points = rng.choice([-4, -3, -2, 1, 2, 3, 4, 5])
                draft.add("knight", {"at": _name(draft.spot(hall + draft.path)), "points": points})
        case "dracula-1":
            one("village")
            one("rosary")
            some("tombstone", 0, 2)
            _add_villain(draft, "gloomy_fellow")
        case "dracula-2":
            one("coach")
            one("mountains")
            some("wolf", 0, 2, FIELDS)
            _add_streets(draft)
        case "dracula-3":
            one("castle")
            _add_webs(draft)
            _add_villain(draft, "spider")
        case "dracula-4":
            _add_escape(draft)
            some("bat", 0, 4, draft.home * 2 + draft.reachable)
            one("garlic", draft.path + FIELDS)
            _add_villain(draft, "thief")
        case "dracula-5":
            one("stake")
            one("coffin")
            some("bat", 0, 2, FIELDS)
            _add_count(draft)
    if chapter in ("red-4", "robin-2", "robin-3", "robin-4", "robin-5", "arthur-3", "arthur-4"):
        some("campfire", 0, 1 if chapter == "red-4" else 2, draft.path)


def _add_watching_soldiers(draft: _Draft) -> None:
    for _ in draft.repeat(1, 4):
        post = draft.spot()
        lines = [_ray(post, direction, draft.rng.randint(1, 4)) for direction in DIRECTIONS]
        lines = [line for line in lines if line]
        live = [line for line in lines if draft.ground[line[0]] == PATH]
        line = draft.rng.choice(live if live and draft.chance(0.8) else lines)
        draft.used += line
        draft.add("soldier", {"at": _name(post), "line": _names(line)})


def _add_villain(draft: _Draft, kind: str) -> None:
    """Print a villain and his red spaces: some next to him, none under him."""
    villain = draft.spot()
    draft.add(kind, _name(villain))
    for _ in draft.repeat(0, 4):
        field = draft.spot(_beside(villain) if draft.chance(0.3) else None)
        if field != villain:
            draft.add("red_space", _name(field))


def _add_streets(draft: _Draft) -> None:
    taken: list[Field] = []
    for _ in draft.repeat(1, 5):
        first = draft.spot()
        if first in taken:
            continue
        street = draft.trail(first, draft.rng.randint(2, 4), taken)
        if len(street) >= 2:
            taken += street
            draft.add("street", {"fields": _names(street[:: draft.rng.choice([1, -1])])})


def _add_webs(draft: _Draft) -> None:
    for _ in draft.repeat(3, 7):
        web = draft.trail(draft.spot(), draft.rng.choice([1, 1, 2, 3]), [])
        draft.add("web", _name(web[0]) if len(web) == 1 else {"fields": _names(web)})
    if draft.ground[draft.hero] == PATH and draft.chance(0.02):
        for _ in draft.repeat(2, 4):
            draft.add("web", _name(draft.hero))


def _add_escape(draft: _Draft) -> None:
    edge = [field for field in draft.forest if any(f in draft.home for f in _beside(field))]
    passage = draft.one("passage", edge)
    beyond = draft.area(passage)
    draft.one("old_woman", beyond)
    if passage in edge:
        draft.reachable += draft.rng.sample(beyond, min(len(beyond), len(draft.home)))


def _add_count(draft: _Draft) -> None:
    count = draft.spot(draft.other_paths)
    draft.add("count", _name(count))
    beam = draft.trail(count, draft.rng.randint(2, 5), [])
    draft.add("sunbeam", {"fields": _names(beam[::-1])})


def _add_loot(draft: _Draft, chapter: str) -> None:
    colours = ["red", "blue", "green", "yellow"]
    if chapter == "dracula-4":
        colours += ["green", "yellow"] * 2  # what the thief takes
    most = 1 if chapter == "dracula-1" else 3  # its nine tiles already multiply the search
    for _ in draft.repeat(0, most):
        draft.add(f"{draft.rng.choice(colours)}_gem", _name(draft.spot()))
    if draft.chance(0.4):
        draft.some("key", 0, 2)
        draft.some("chest", 0, 2)
    if not chapter.endswith("-1") and draft.chance(0.7):
        draft.one("chalice")


def _add_expert_sheet(draft: _Draft, expert: str) -> None:
    if expert == "unicorn":
        draft.one("unicorn")
        draft.one("rose", draft.area(draft.one("fairy", draft.forest)))
        return
    draft.one("mistletoe")
    draft.one("spirit", draft.path)
    troll = draft.one("troll")
    for _ in draft.repeat(0, 2):
        field = draft.spot()
        if field != troll:
            draft.add("root", {"at": _name(field), "points": -draft.rng.randint(1, 3)})


def _add_tile_features(draft: _Draft) -> None:
    tiles = draft.rng.sample(["treasure", "haunted", "dwarven"], draft.rng.choice([1, 1, 1, 2, 3]))
    if "treasure" in tiles:
        chest = draft.one("tile_chest")
        draft.one("open_chest", [chest] if draft.chance(0.3) else None)
    if "haunted" in tiles:
        draft.one("tile_spirit", draft.path)
    if "dwarven" in tiles:
        draft.one("dwarf_house", draft.area(draft.one("dwarf", draft.path)))
