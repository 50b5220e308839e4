"""Figures as SVG, from arrays. Nothing here imports Django."""
