"""Carries an experiment out, also where what to play next depends on results. Internal."""
