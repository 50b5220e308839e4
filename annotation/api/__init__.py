"""The rater API."""
