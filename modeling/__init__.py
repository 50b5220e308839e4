"""Features, DFAT and its baselines, evaluation and retraining."""
