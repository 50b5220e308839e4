"""Turning researchers' pictures and recordings into what raters get. Nothing here imports Django."""
