"""Plays on where a finding failed at the end of a range, until its turning value is confirmed."""

from simlab.notices import notice
from simlab.studies.race import Race
from simlab.studies.registry import load_study
from simlab.studies.robust.points import Points
from simlab.studies.robust.repeats import findings_among, read_repeats
from simlab.studies.robust.turns import suspected_turns


def close_in(race: Race) -> None:
    study, analyse = race.study, load_study(race.study.kind).analyse
    if not any(variation.step and variation.cells for variation in study.variations):
        return
    scope = race.play()
    if not (findings := findings_among(analyse(scope).findings)):
        return
    points, repeats = Points(race.builder, study), read_repeats(scope, study.variations, analyse)
    while True:
        before = len(study.variations)
        for turn in suspected_turns(findings, repeats):
            for number, step in turn.wanted:
                known = {(one.key, one.number, one.step) for one in study.variations}
                if (turn.end.key, number, step) not in known and points.has_room(1):
                    points.add(turn.end, number, step)
        if not (added := study.variations[before:]):
            return
        if not any(repeat.variation.is_follow_up for repeat in repeats):
            keys = ", ".join(dict.fromkeys(one.key for one in added))
            notice(f"A finding seems to turn along {keys}. More games will say where.")
        repeats += read_repeats(race.play(), added, analyse)
