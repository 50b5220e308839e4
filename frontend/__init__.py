"""Pages for participants, the staff console and the staff API."""
