"""An analysis for each kind of study: `analyse(scope)` gives its tables, claims and verdicts."""
