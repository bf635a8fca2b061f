"""What a review looks at. A new check is a file here, a line below, and its words in the report."""

from simlab.studies.review.checks import (
    cards,
    fairness,
    mechanisms,
    runaway,
    skill,
    strategies,
    targets,
)

#: Problems are cured in this order, since a mended card can mend a seat, but hardly the reverse.
CHECKS = (
    cards.CHECK,
    strategies.CHECK,
    mechanisms.CHECK,
    targets.CHECK,
    runaway.CHECK,
    fairness.CHECK,
    skill.CHECK,
)
