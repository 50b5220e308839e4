"""The REST API for staff."""
