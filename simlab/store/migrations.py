"""Reads the studies of simlab 0.1.0 as today's. The files of a run are never changed."""

from collections.abc import Iterator, Mapping
from typing import Any

from simlab.experiment.plan import Cell, Study
from simlab.inputs.quoted_names import text_of

Data = dict[str, Any]
_MENDED = "mended"
_CARD_STAGES = ("screening", "narrowing", "confirming", "mixing", "pairing")
_KINDS = {
    "StrongCard": "outlying card",
    "DeadCard": "dead card",
    "Plan": "dominant plan",
    "IdleMechanism": "idle mechanism",
    "Length": "length",
    "Stalls": "stalls",
    "Runaway": "runaway",
    "Losses": "losses",
    "Edge": "edge",
    "SideShare": "side",
    "Luck": "luck",
    "Spike": "spike",
}
_TOPICS = {
    "Cards": "overpowered card",
    "Overpowered cards": "overpowered card",
    "Dead cards": "dead card",
    "Strategies": "dominant strategy",
    "Mechanisms": "unused mechanism",
    "Length": "length",
    "Runaway leaders": "runaway leader",
    "Seats": "seat",
    "Skill against luck": "luck",
}


def migrate(study: Study) -> None:
    if study.kind == "cards":
        _migrate_cards(study)
    elif study.kind == "review" and "probes" in study.outcome:
        study.outcome = _review_outcome(study.outcome)
    elif study.kind == "exploit" and "untried" in study.outcome:
        study.outcome = {**study.outcome, "untried": list(map(_untried, study.outcome["untried"]))}


def _untried(sentence: str) -> Data:
    context = {"players": int(sentence.split()[1])}
    return {"context": context, "reason": "too slow" if "too slow" in sentence else "no learner"}


def _migrate_cards(study: Study) -> None:
    """A study of a built-in game had one stage, and no outcome, unless it looked for pairs."""
    had_stages = study.part.options.pairs or any("for" in cell.role for cell in study.cells)
    for cell in [*study.cells, *(cell for repeat in study.variations for cell in repeat.cells)]:
        cell.role = _card_role(cell.role)
    if study.outcome or not had_stages:
        old = study.outcome
        study.outcome = {"cards": {}, "curves": {}, "pairs": [], "hypotheses": [], "cures": []}
        study.outcome |= {key: value for key, value in old.items() if not key.isdigit()}
        for players in dict.fromkeys(cell.context["players"] for cell in study.cells):
            cells = [cell for cell in study.cells if cell.context["players"] == players]
            _add_card_outcome(study.outcome, players, old.get(str(players), {}), cells)
        for hypothesis in study.outcome["hypotheses"]:
            hypothesis["tests"] = sum(
                h["kind"] == hypothesis["kind"] for h in study.outcome["hypotheses"]
            )


def _card_role(old: Mapping[str, Any]) -> Data:
    stage, rules = old.get("stage", "screening"), ""
    if stage not in _CARD_STAGES:
        stage, rules = "proving" if stage == _MENDED else "searching", stage
    how = old.get("for", "given") if old["how"] == "control" else old["how"]
    what = text_of([name for key, name in old.items() if key.startswith("card")])
    role = {"stage": stage, "rules": rules, "how": how, "what": what}
    return {key: value for key, value in role.items() if value}


def _add_card_outcome(outcome: Data, players: int, old: Data, cells: list[Cell]) -> None:
    costs, curve = old.get("costs", {}), old.get("curve") or {}
    outcome["cards"][str(players)] = list(_catalogue(cells, costs))
    outcome["pairs"] += [{"players": players, **pair} for pair in old.get("pairs", ())]
    outcome["curves"][str(players)] = {
        card: {"how": curve["how"], "cost": costs[card], "reach": curve["band"]}
        | {"expected": curve["intercept"] + curve["slope"] * costs[card]}
        for card in curve.get("cards", ())
    }
    places = {}
    for suspect in old.get("suspects", ()):
        places[suspect["card"], suspect["how"]] = len(outcome["hypotheses"])
        outcome["hypotheses"].append(_outlying(players, suspect, old))
    for card in old.get("unused", ()):
        is_overlooked = card in old["helpful_gifts"]
        outcome["hypotheses"].append(
            {"kind": "dead card", "topic": "dead card", "subject": card, "players": players}
            | {"how": "forbidden", "usual_use": old["usual_take_rate"], "ceiling": 1}
            | {"doubt": "unpractised" if is_overlooked else ""}
        )
    tried = [one for one in old.get("new_costs", ()) if one["cost"] is not None]
    for one in tried:
        outcome["cures"].append(
            {"problem": places[one["card"], one["on_curve"]["how"]], "is_hopeful": True}
            | {
                "change": {one["key"]: one["cost"]},
                "retest": _outlying(players, one["on_curve"], old),
            }
            | {"together": {other["key"]: other["cost"] for other in tried}, "proved_in": _MENDED}
            | {"label": f"change {one['card']}'s cost from {costs[one['card']]} to {one['cost']}"}
        )


def _catalogue(cells: list[Cell], costs: Mapping[str, float]) -> Iterator[Data]:
    roles = [
        cell.role for cell in cells if cell.role["stage"] == "screening" and "what" in cell.role
    ]
    banned = {role["what"] for role in roles if role["how"] == "forbidden"}
    for card in dict.fromkeys(role["what"] for role in roles):
        how = "forbidden" if card in banned else "given"
        yield {"card": card, "how": how, "family": "", "staple": False, "cost": costs.get(card)}


def _outlying(players: int, suspect: Data, old: Data) -> Data:
    card, topic = suspect["card"], "overpowered card" if suspect["side"] > 0 else "card cost"
    if suspect["how"] == "forbidden" and card in old["ordinary_gifts"]:
        topic = "needed card"
    fields = {key: value for key, value in suspect.items() if key != "card"}
    return {"kind": "outlying card", "topic": topic, "subject": card, "players": players, **fields}


def _review_outcome(old: Data) -> Data:
    hypotheses = list(map(_hypothesis, old["probes"]))
    together: dict[int, Data] = {}
    for cure in old["cures"]:
        together.setdefault(hypotheses[cure["probe"]]["players"], {}).update(cure["change"])
    cures = [
        {"problem": cure["probe"], "label": cure["words"]}
        | {key: cure[key] for key in ("change", "is_hopeful", "tried")}
        | {"together": together[hypotheses[cure["probe"]]["players"]]}
        | {"proved_in": _MENDED if cure["is_hopeful"] else ""}
        for cure in old["cures"]
    ]
    kept = {key: old[key] for key in ("players", "beaten", "watch")}
    return {
        **kept,
        "hypotheses": hypotheses,
        "cures": cures,
        "notes": list(map(_note, old["remarks"])),
    }


def _hypothesis(probe: Data) -> Data:
    fields = dict(probe["fields"])
    if probe["kind"] == "DeadCard":
        fields = {key: fields[key] for key in fields if key not in ("gift_peer", "is_dearer")}
    elif probe["kind"] == "Runaway":
        fields["room"] = 0.05
    return {"kind": _KINDS[probe["kind"]], **fields, "tests": probe["tests"]}


def _note(remark: list[str]) -> Data:
    """That release cleared the cards that it did not suspect, however little it knew of them."""
    heading, standing, text = remark
    if standing == "fine":
        standing = "can't tell yet" if heading == "Overpowered cards" else "too small to matter"
    return {
        "topic": _TOPICS[heading],
        "standing": standing,
        "reason": "as told",
        "facts": {"text": text},
    }
