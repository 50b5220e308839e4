"""Proposing instances from footage (section 3.1 of the paper), for a curator to choose from."""
