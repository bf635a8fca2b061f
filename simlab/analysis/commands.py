"""The command that looks closer at a finding."""

import shlex

from simlab.analysis.claims import Claim
from simlab.analysis.scope import Scope
from simlab.games.settings import show


def closer_look(scope: Scope, claim: Claim, tested: bool) -> str:
    part, (verb, *options) = scope.study.part, claim.closer
    if part.policy:  # policies defined in a file have no flags
        files = [word for word in scope.run.plan.command if word.endswith(".toml")]
        return shlex.join(
            [
                "simlab",
                "run" if tested or part.sweep else "robust",
                *(files[:1] or ["EXPERIMENT.toml"]),
            ]
        )
    if verb == "robust":
        options = [f"{key}={show(value)}" for key, value in (part.compare or {}).items()]
        if part.sweep:
            options = [
                f"{k}={','.join(map(show, v)) if isinstance(v, list) else v}"
                for k, v in part.sweep.items()
            ]
        if tested or part.sweep:
            verb, options = part.kind, [*options, "--precision", "0.005"]
        elif part.kind not in ("run", "compare"):
            options = ["--study", part.kind]
    words = ["simlab", verb, *[part.game] * (verb != "chapters"), *options]
    words += ["--players", str(claim.context["players"])]
    words += ["--policies", ",".join(part.policies)] if part.policies else []
    for key, value in {**part.set, **claim.context}.items():
        if key != "players" and f"{key}={show(value)}" not in words:
            words += ["--set", f"{key}={show(value)}"]
    return shlex.join(words)
