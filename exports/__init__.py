"""Scored datasets and the study report."""
