"""From an experiment to its plan. Every mistake in it is found here, before anything is played."""

from collections.abc import Mapping

from simlab.adapters.registry import game_of
from simlab.engine.setup import Source
from simlab.experiment.builder import Builder
from simlab.experiment.model import DEFAULT_SEED, Experiment
from simlab.experiment.plan import Plan, Study
from simlab.experiment.setups import Setups
from simlab.pipeline.house_rules import house_rule_caveats
from simlab.pipeline.idle_settings import own_up_to_idle_settings
from simlab.studies.registry import load_study
from simlab.studies.robust.points import add_ends
from simlab.studies.robust.variations import build_variations


def make_plan(experiment: Experiment, functions: Mapping[str, Source] | None = None) -> Plan:
    plan = Plan(DEFAULT_SEED if experiment.seed is None else experiment.seed)
    retested = []
    for part in experiment.run:
        builder = Builder(plan, Setups(part, functions))
        study = Study(builder.setups.game.name, part, load_study(part.kind).arms(builder))
        if part.robust:
            study.variations = build_variations(builder, study)
            retested.append((builder, study))
        plan.studies.append(study)
    for builder, study in retested:  # last, since ranges take only the arms that are left
        add_ends(builder, study)
    for planned in plan.games.values():
        found = (game_of(arm.setup).warnings(arm.setup) for arm in planned.arms)
        planned.caveats += dict.fromkeys(warning for warnings in found for warning in warnings)
        planned.caveats += house_rule_caveats(planned.arms)
    own_up_to_idle_settings(plan)
    return plan
