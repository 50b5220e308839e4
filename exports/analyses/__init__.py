"""The analyses of a study, made from stored results quickly enough for a page."""
