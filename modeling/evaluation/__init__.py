"""Held-out errors of DFAT and its baselines: sections 5.4 to 5.6 of the paper. Arrays only."""
