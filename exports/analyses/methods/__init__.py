"""The methods section of a paper, filled in with this study's numbers and settings."""
