"""The demo: drawn people with synthesised voices, and a study of them that already has results."""
