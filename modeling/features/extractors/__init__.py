"""From pixels or samples to a vector. Nothing here imports Django."""
