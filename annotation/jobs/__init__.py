"""Background work: finding results whose inputs have moved on, and recomputing them under lease."""
