"""Printed overlays lie on printed tiles, and say what they are."""

import re

import numpy as np
import pytest
from harness.woodlands import TILES, overlay
from matplotlib.text import Text

import simlab
from simlab.experiment.model import Part
from simlab.experiment.setups import Setups
from simlab.games.woodlands.board import FOREST, ROW, parse_field
from simlab.games.woodlands.workspace.paper import GROUNDS
from simlab.games.woodlands.workspace.print_sheets import print_sheets

FIELD_MM = 16


def pages(paper="a4", **given):
    return list(print_sheets(Setups(Part(game="woodlands", set=given)), {}, paper))


def words(page):
    return "\n".join(text.get_text() for text in page.findobj(Text))


def millimetres(page, places):
    """On the paper, from its bottom left corner."""
    return page.axes[0].transData.transform(places) / page.dpi * 25.4


def squares(page, side):
    """The top left corner of each square of that size on paper, and the square."""
    for patch in page.axes[0].patches:
        (left, top), (right, bottom) = millimetres(page, patch.get_bbox().get_points())
        if np.allclose((right - left, top - bottom), side):
            yield (round(left, 3), round(top, 3)), patch


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_an_overlay_is_nine_tiles_large_and_each_back_lies_behind_its_front(paper, size):
    fronts, backs, _, first, *_ = pages(paper, story="red")
    assert first.get_size_inches() * 25.4 == pytest.approx(size)
    spaces = [corner for corner, _ in squares(first, 3 * FIELD_MM)]
    left, top = spaces[0]
    assert np.allclose(spaces, [(left + 48 * x, top - 48 * y) for y in range(3) for x in range(3)])
    row, column = divmod(parse_field(overlay("red-1")["items"]["signpost"][0]), ROW)
    [name] = [text for text in first.axes[0].texts if text.get_text() == "signpost"]
    x, y = millimetres(first, name.get_position())
    assert ((x - left) // FIELD_MM, (top - y) // FIELD_MM) == (column, row)
    front, back = ([corner for corner, _ in squares(page, 48)] for page in (fronts, backs))
    assert len(front) == 12
    assert np.allclose(back, [(size[0] - x - 48, y) for x, y in front])


def test_the_tiles_are_drawn_as_their_file_has_them_in_greys():
    for backs, page in enumerate(pages(story="red")[:2]):
        drawn = [patch for _, patch in squares(page, FIELD_MM)]
        assert all(len(set(patch.get_facecolor()[:3])) == 1 for patch in drawn)
        signs = "".join(row for tile in range(4, 16) for row in TILES.grid(4 * tile, backs))
        looks = {
            sign: (patch.get_facecolor(), patch.get_hatch())
            for sign, patch in zip(signs, drawn, strict=True)
        }
        assert [(p.get_facecolor(), p.get_hatch()) for p in drawn] == [looks[s] for s in signs]
        assert len(set(looks.values())) == (len(GROUNDS) if backs else 2) and FOREST in looks


def test_only_stand_ins_are_labelled_so_and_the_legend_follows_the_settings(fair):
    files = {
        "components.stories": str(fair / "fair.toml"),
        "components.overlays": str(fair / "fair-1.toml"),
    }
    *tiles, own = pages(story="fair", **files, **{"points.fair-1.tent": 7})
    assert all("STAND-IN" in words(page) for page in tiles)
    assert "STAND-IN" not in words(own) and "Your overlay, fair-1.toml" in words(own)
    assert "Tent visited: +7 each." in words(own)
    assert "Ride visited: +2 each; uses up one ticket." in words(own)
    shipped = words(pages(story="robin")[5])
    assert "STAND-IN" in shipped and "soldier: -3 each. Its line of sight counts too." in shipped


def test_a_long_legend_goes_on_to_another_page(tmp_path):
    goals = "".join(f'g{n} = {{ visit = "k{n}", points = 1 }}\n' for n in range(25))
    (tmp_path / "s.toml").write_text(f'story = "s"\n[[chapter]]\n[chapter.goals]\n{goals}')
    (tmp_path / "o.toml").write_text('chapter = "s-1"\nhero = "A1"\nitems.k0 = "B2"')
    files = {
        "components.stories": str(tmp_path / "s.toml"),
        "components.overlays": str(tmp_path / "o.toml"),
    }
    assert "K24 visited" in words(pages(story="s", **files)[4])


def test_the_commands_write_both_papers_and_never_over_another_file(command, fair):
    given = ["--set", "story=fair", "--set", "components.stories=fair.toml"]
    assert command("generate", "woodlands", *given, "--out", "made", "--print").returncode == 0
    for paper, box in (("a4", b"595.27"), ("letter", b"612 792")):
        data = (fair / "made" / f"woodlands-{paper}.pdf").read_bytes()
        assert box in data and len(re.findall(rb"/Type /Page\b", data)) == 4
    assert "fair-1 has no overlay" in command("print", "woodlands", *given).stderr
    (fair / "mine.pdf").write_text("mine")
    assert command("print", "woodlands", "--out", "mine.pdf").returncode == 2
    assert (fair / "mine.pdf").read_text() == "mine"
    assert command("print", "woodlands", "--paper", "a3").returncode == 2
    assert "no sheets to print" in command("print", "into-the-woods").stderr
    files = {"stories": fair / "fair.toml", "overlays": fair / "fair-1.toml"}
    own = {"story": "fair", **{f"components.{key}": path for key, path in files.items()}}
    [again] = simlab.write_printout("woodlands", out=fair / "made", paper="Letter", set=own)
    assert again.name == "woodlands-letter.pdf" and again.read_bytes() != data
