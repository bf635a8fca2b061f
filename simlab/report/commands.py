"""The command that looks closer at a finding."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from simlab.adapters.registry import BUILT_IN, find_game
from simlab.engine.settings import show
from simlab.experiment.plan import Study
from simlab.inputs.text import fold
from simlab.inputs.toml import flatten
from simlab.shell import command_line
from simlab.stats.finding import Finding
from simlab.stats.scope import Scope
from simlab.store.run import Run
from simlab.studies.registry import PLAIN, ROBUST, STUDIES, load_study

_LEFT_OUT = ("--games", "--precision", "--max-games", "--target", "--jobs")


def closer_look(scope: Scope, claim: Finding, tested: bool) -> str:
    part, (verb, *options) = scope.study.part, claim.closer
    needs_more_games = tested or not STUDIES[part.kind].can_be_retested
    if functions := policy_functions(scope.run, scope.study):
        further = "precision=0.005" if needs_more_games else "robust={}"
        return f"in Python, with {', '.join(functions)}, call simlab.run again with {further}"
    if part.policy:  # policies defined in a file have no flags
        return command_line([*_file_again(scope, tested), *_targets(scope)])
    if verb == ROBUST:
        options = _assignments(part.varied_settings, ",")
        if needs_more_games:
            verb, options = part.kind, [*options, "--precision", "0.005", *claim.narrowing]
        elif not _robust_takes_its_arguments(part.kind):
            options = ["--study", part.kind]
    game = [] if load_study(verb).default_game == scope.study.game else [part.game]
    words = ["simlab", verb, *game, *options]
    words += ["--players", str(claim.context["players"])]
    typed = {Path(name).stem: name for name in part.policies if name.endswith(".py")}
    # A dial can only be set for a policy that plays.
    rivals = () if any(fold(key).startswith("policy.") for key in part.set) else claim.rivals
    if policies := [typed.get(name, name) for name in rivals] or _cast(scope):
        words += ["--policies", ",".join(policies)]
    given = [*part.set.items(), *claim.context.items()]
    settings = {fold(key): (key, value) for key, value in given}
    del settings["players"]
    for text in _assignments(dict(settings.values()), ","):
        words += ["--set", text]
    return command_line([*words, *_targets(scope)])


def same_study_again(scope: Scope, verb: str, policies: Sequence[str]) -> list[str]:
    """The study's arguments under that command, with those policies; empty if flags cannot say."""
    part, kind = scope.study.part, load_study(scope.study.kind)
    options = {} if kind.options_are_settings or not part.options else part.options.model_dump()
    only = options.pop("only", [])
    budget = {name: options.pop(name) for name in kind.budget_options}
    turns_dials = any(fold(key).startswith("policy.") for key in part.varied_settings)
    keeps_policies = list(policies) == part.policies
    if any(options.values()) or turns_dials or any("," in name for name in only):
        return []
    if keeps_policies and (part.policy or policy_functions(scope.run, scope.study)):
        return []
    words = ["simlab", verb, *([] if load_study(verb).default_game else [part.game])]
    words += _assignments(part.varied_settings, ",")
    for name, value in budget.items():
        if value != kind.options.model_fields[name].default:
            words += [f"--{name}", show(value)]
    cast = policies or _cast(scope)
    for flag, values in (("--only", only), ("--players", part.players), ("--policies", cast)):
        if values:
            words += [flag, ",".join(map(str, values))]
    words += ["--from", part.from_run] if part.from_run else []
    kept = {
        key: value
        for key, value in part.set.items()
        if keeps_policies or not fold(key).startswith("policy.")
    }
    for text in _assignments(kept, ","):
        words += ["--set", text]
    return [*words, *_targets(scope)]


def _cast(scope: Scope) -> list[str]:
    """A run that was played by another default than today's must name it."""
    part, planned = scope.study.part, scope.run.plan.games[scope.study.game]
    if part.policies or scope.study.game not in BUILT_IN or load_study(part.kind).chooses_policies:
        return part.policies
    played = planned.arms[scope.study.cells[0].arm].setup.lineup[-1].name
    game = find_game(scope.study.game)
    return [played] if played != game.default_policy and played in game.presets() else []


def policy_functions(run: Run, study: Study) -> list[str]:
    """The policies that were handed over as Python functions, which no command can name."""
    part, arms = study.part, run.plan.games[study.game].arms
    known = {fold(Path(name).stem) for name in part.policies if name.endswith(".py")}
    known |= set(map(fold, part.policy))
    lineup = (policy for cell in study.cells for policy in arms[cell.arm].setup.lineup)
    names = (policy.name for policy in lineup if policy.source.origin == "supplied")
    unexplained = set(map(fold, part.policies)) - known
    return [name for name in dict.fromkeys(names) if fold(name) in unexplained]


def _robust_takes_its_arguments(verb: str) -> bool:
    return verb == PLAIN or (verb in STUDIES and load_study(verb).options_are_settings)


def _file_again(scope: Scope, tested: bool) -> list[str]:
    """The command that played the file, with its flags, but re-testing or playing on."""
    _, verb, *typed = scope.run.plan.command or ["simlab", "run", "experiment.toml"]
    words, rest = [], iter(typed)
    for word in rest:
        if word in _LEFT_OUT:
            next(rest, None)
        elif word != "--json" and word.partition("=")[0] not in _LEFT_OUT:
            words.append(word)
    can_be_retested = all(STUDIES[study.kind].can_be_retested for study in scope.run.plan.studies)
    if tested or not can_be_retested or not _robust_takes_its_arguments(verb):
        return ["simlab", verb, *words, "--precision", "0.005"]
    return ["simlab", ROBUST, *words]


def _targets(scope: Scope) -> list[str]:
    """Without them, the command would not make the same finding."""
    own = flatten(scope.targets.model_dump(exclude_defaults=True))
    return [word for text in _assignments(own, "..") for word in ("--target", text)]


def _assignments(values: Mapping[str, Any], joint: str) -> list[str]:
    return [
        f"{key}={joint.join(map(show, v)) if isinstance(v, list | tuple) else show(v)}"
        for key, v in values.items()
    ]
