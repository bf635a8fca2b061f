"""Names that hold the marks which options use themselves."""

import pytest

from simlab.experiment.files import make_experiment
from simlab.inputs.name_lists import split_list
from simlab.pipeline.planning import make_plan
from simlab.studies.flags import chosen, pairs, split
from simlab.studies.robust.choosing import is_chosen, refuse_unknown

DECK = """\
name,type,ingredient,numbers,copies
Berry,ingredient,berry,2,8
Feather,ingredient,feather,2,8
Herb,ingredient,herb,2,8
Mushroom,ingredient,mushroom,2,8
"Walk, slowly",number,,1,8
Run = 3,number,,3,8
"""


@pytest.fixture
def settings_of_arms(tmp_path):
    (deck := tmp_path / "deck, new.csv").write_text(DECK)

    def plan(*typed, **keys):
        given = {"components.deck": str(deck), **pairs(typed)}
        flags = {"players": [2], "policies": ["random"], "set": given, **keys}
        return [
            arm.setup.settings for arm in make_plan(make_experiment("into-the-woods", flags)).arms
        ]

    return plan


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Walk, slowly", ["Walk, slowly"]),
        ("run,walk,slowly,Walk", ["Run", "Walk, slowly", "Walk"]),
        ('"Walk","Wait,"', ["Walk", "Wait,"]),
        ("1,000 Cuts,Run", ["1,000 Cuts", "Run"]),
    ],
)
def test_only_takes_names_with_commas(typed, meant):
    known = ["Walk", "Walk, slowly", "Run", "Wait,", "1,000 Cuts"]
    assert chosen(split(typed, "--only"), known, "card") == meant


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("copies.Run = 3", "4"),
        ("card.Run = 3.house_rule", "move: draw 1"),
        ("character.E = mc2.house_rule", "move: draw 1"),
        ("side.A = B", "40%"),
        ("policy.k=3.mistakes", "0.1"),
        ("policy.all.forbid", "Mr. X = 3"),
        ("study.opening_card", "Run = 3"),
    ],
)
def test_a_name_may_hold_an_equals_sign(key, value):
    assert pairs([f"{key}={value}"]) == {key: value}


def test_such_cards_are_set_studied_and_swept(settings_of_arms):
    assert settings_of_arms("copies.Run = 3=4")[0]["copies.run-=-3"] == 4
    studied = settings_of_arms(cards={"only": split("Walk, slowly", "--only")})
    assert {arm["study.opening_card"] for arm in studied} == {"", "Walk, slowly"}
    swept = settings_of_arms(sweep=pairs(["study.junk_card=Walk, slowly,Run = 3"]))
    assert [arm["study.junk_card"] for arm in swept] == ["walk,-slowly", "Run = 3"]


def test_robust_takes_such_a_cards_setting():
    only, key = split("copies.Walk, slowly,policies", "--only"), "copies.walk,-slowly"
    refuse_unknown(only, [key, "policies"])
    assert is_chosen(key, only) and not is_chosen("copies.run", only)


def test_policies_and_files_may_have_commas(tmp_path):
    (tmp_path / "bold, v2.py").touch()
    assert split_list("random, bold, v2.py,a.py", tmp_path) == ["random", "bold, v2.py", "a.py"]
    flags = {
        "policies": split_list("slow, sure,random"),
        "policy": {"slow, sure": {"like": "human"}},
    }
    arm, *_ = make_plan(make_experiment("into-the-woods", flags)).arms
    assert [policy.name for policy in arm.setup.lineup] == ["slow, sure", "random"]
