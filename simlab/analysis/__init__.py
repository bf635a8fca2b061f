"""From a stored run to tidy tables and findings. Internal; `simlab` exports the entry points."""
