"""Fits a policy's dials to people's games. Each game says how, through its `Fitter`."""
