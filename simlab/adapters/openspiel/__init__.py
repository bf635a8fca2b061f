"""The turn-based games of OpenSpiel, as `openspiel:NAME`."""
