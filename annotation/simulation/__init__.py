"""Simulated raters, for trying a study out before anybody is invited."""
