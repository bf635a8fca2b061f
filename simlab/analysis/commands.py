"""The command that looks closer at a finding."""

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from simlab.analysis.claims import Claim
from simlab.analysis.scope import Scope
from simlab.games.settings import show
from simlab.inputs.text import fold


def closer_look(scope: Scope, claim: Claim, tested: bool) -> str:
    part, (verb, *options) = scope.study.part, claim.closer
    if part.policy:  # policies defined in a file have no flags
        files = [word for word in scope.run.plan.command if word.endswith(".toml")]
        can_retest = not tested and all(
            study.kind not in ("sweep", "tune") for study in scope.run.plan.studies
        )
        file = files[0] if files else "EXPERIMENT.toml"
        words = ["robust", file] if can_retest else ["run", file, "--precision", "0.005"]
        return shlex.join(["simlab", *words, *_targets(scope)])
    if verb == "robust":
        options = _assignments(part.sweep or part.compare or {}, ",")
        if tested or part.sweep:
            verb, options = part.kind, [*options, "--precision", "0.005"]
        elif part.kind not in ("run", "compare"):
            options = ["--study", part.kind]
        if verb == "restrict":
            options += ["--only", claim.subject]
    words = ["simlab", verb, *[part.game] * (verb != "chapters"), *options]
    words += ["--players", str(claim.context["players"])]
    typed = {Path(name).stem: name for name in part.policies if name.endswith(".py")}
    # A dial can only be set for a policy that plays.
    rivals = () if any(fold(key).startswith("policy.") for key in part.set) else claim.rivals
    if policies := [typed.get(name, name) for name in rivals] or part.policies:
        words += ["--policies", ",".join(policies)]
    given = [*part.set.items(), *claim.context.items()]
    settings = {fold(key): (key, value) for key, value in given}
    del settings["players"]
    for text in _assignments(dict(settings.values()), ","):
        words += ["--set", text]
    return shlex.join([*words, *_targets(scope)])


def _targets(scope: Scope) -> list[str]:
    """Without them, the command would not make the same finding."""
    own = scope.targets.model_dump(exclude_defaults=True)
    return [word for text in _assignments(own, "..") for word in ("--target", text)]


def _assignments(values: Mapping[str, Any], joint: str) -> list[str]:
    return [
        f"{key}={joint.join(map(show, v)) if isinstance(v, list | tuple) else show(v)}"
        for key, v in values.items()
    ]
