"""Backups: one zip of every table and media file, the same from either database."""
