"""The files that describe an export."""
