"""The console page and the staff API for models, their evaluation and their predictions."""
