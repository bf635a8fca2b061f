"""The exact scorer: what a finished landscape is worth under an overlay. Compiled."""
