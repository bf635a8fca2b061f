"""What a review looks at. A new check is a file here, and a line below."""

from simlab.studies.review.checks import cards, course, fairness, mechanisms, skill, strategies
from simlab.studies.review.probe import Probe

#: Problems are cured in this order, since a mended card can mend a seat, but hardly the reverse.
CHECKS = (
    cards.CHECK,
    strategies.CHECK,
    mechanisms.CHECK,
    course.CHECK,
    fairness.CHECK,
    skill.CHECK,
)
PROBES: tuple[type[Probe], ...] = (
    cards.StrongCard,
    cards.DeadCard,
    strategies.Plan,
    mechanisms.IdleMechanism,
    course.Length,
    course.Stalls,
    course.Runaway,
    course.Losses,
    fairness.Edge,
    fairness.SideShare,
    skill.Luck,
)
