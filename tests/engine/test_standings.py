import pytest

from simlab.adapters.compiled.leads import (
    Leads,
    LeadSummary,
    end_round,
    start_leads,
    summarise_leads,
)


@pytest.mark.parametrize(
    ("rounds", "lead_changes", "settled_round", "comeback"),
    [
        ([(2, 1, 0), (3, 1, 0)], 0, 1, False),
        ([(2, 1, 0), (2, 2, 0), (3, 2, 0)], 0, 3, False),
        ([(2, 1, 0), (2, 2, 0), (2, 3, 0), (2, 4, 0)], 1, 3, False),
        ([(1, 0, 2), (2, 1, 0), (2, 3, 1), (2, 3, 4)], 3, 4, True),
        ([(2, 1, 0), (2, 0, 0), (2, 1, 0), (2, 1, 4)], 1, 4, False),
    ],
    ids=["led throughout", "caught up", "overtaken", "last at half time", "jointly last"],
)
def test_a_race_with_a_sole_winner(rounds, lead_changes, settled_round, comeback):
    race, result, last_places = Leads.in_python(), LeadSummary.in_python(), {}
    start_leads(race)
    for race.standing in rounds:
        end_round(race, 3, last_places)
    summarise_leads(race, True, last_places, result)
    assert (result.lead_changes, result.settled_round) == (lead_changes, settled_round)
    assert result.comeback == comeback
