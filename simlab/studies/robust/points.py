"""Repeats of a study with one number at another point of its range."""

from dataclasses import replace

from simlab.engine.settings import show
from simlab.errors import SimlabError
from simlab.experiment.builder import MAX_ARMS, Builder
from simlab.experiment.plan import CONFIRMING, END, Study, Variation, setup_digest
from simlab.studies.race import TURNING
from simlab.studies.robust.choosing import is_chosen
from simlab.studies.robust.ranges import Range, dial_in, moved, ranges_of

#: The rest is kept for closing in.
_MOST_ARMS_WITH_ENDS = MAX_ARMS * 3 // 4
_STUDIED = "The study itself sets that."
_IDLE = "That cannot touch these games."
_NO_ROOM = "The run would have too many arms. Choose among the assumptions with --only."


class Points:
    """Copies the arms of the unchanged repeat, so that all else stays as the run has it."""

    def __init__(self, builder: Builder, study: Study) -> None:
        self.study, self.game = study, builder.setups.game
        self.arms = builder.plan.games[study.game].arms
        repeated = (self.arms[cell.arm] for one in study.variations for cell in one.cells)
        played = {(setup_digest(a.setup), a.first_deal, a.detail): a.index for a in repeated}
        self._builder = Builder(builder.plan, builder.setups, played)

    def has_room(self, repeats: int, most_arms: int = MAX_ARMS) -> bool:
        needed = repeats * len(self.study.variations[0].cells)
        return len(self._builder.plan.arms) + needed <= most_arms

    def add(self, like: Variation, number: float, step: str) -> None:
        """`like` names the range. It is one of its ends, once that has been played."""
        point = replace(like, value=show(number), number=number, step=step, cells=[], skipped="")
        # An end's learned players have trained for the changed setting.
        cells = like.cells if like.cells and not dial_in(like.key) else self._unchanged.cells
        bases = [self.arms[cell.arm] for cell in cells]
        try:
            setups = [moved(self.game, arm.setup, like.key, like.start, number) for arm in bases]
        except SimlabError as error:
            self.study.variations.append(replace(point, skipped=str(error)))
            return
        if setups == [self.arms[cell.arm].setup for cell in self._unchanged.cells]:
            self.study.variations.append(replace(point, skipped=_IDLE))
            return
        label = {like.key: point.value} | ({"deals": step} if step == CONFIRMING else {})
        first_deal = TURNING.first_deal if step == CONFIRMING else 0
        builder = replace(self._builder, label=label, first_deal=first_deal)
        for cell, base, setup in zip(cells, bases, setups, strict=True):
            new = builder.cell(
                cell.context, cell.role, setup, detail=base.detail, deal_offset=base.first_deal
            )
            self.arms[new.arm].games = base.games
            point.cells.append(new)
        self.study.variations.append(point)

    @property
    def _unchanged(self) -> Variation:
        return self.study.variations[0]


def add_ends(builder: Builder, study: Study) -> None:
    """Repeats the study at both ends of each range."""
    points = Points(builder, study)
    played = [points.arms[cell.arm].setup for cell in study.cells]
    for found in ranges_of(builder.setups, study, played):
        if found.is_typed or is_chosen(found.key, study.part.robust.only):
            _add_both(points, found)


def _add_both(points: Points, found: Range) -> None:
    start = found.setting.default
    assert not isinstance(start, str)
    ends = [end for end in dict.fromkeys(found.setting.plausible or ()) if end != start]
    like = Variation(found.key, "", [], step=END, start=start, reference=found.reference)
    has_room = points.has_room(len(ends), _MOST_ARMS_WITH_ENDS)
    for end in ends:
        number = type(start)(end)
        if found.is_studied or not has_room:
            reason = _STUDIED if found.is_studied else _NO_ROOM
            skipped = replace(like, value=show(number), number=number, skipped=reason)
            points.study.variations.append(skipped)
        else:
            points.add(like, number, END)
