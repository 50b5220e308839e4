"""Checks that take minutes, and so have `make` targets of their own instead of a place in the suite."""
