"""Readers of the files that people bring. Nothing here imports Django."""
