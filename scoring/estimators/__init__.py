"""From rankings to scores. Everything here takes arrays, returns frozen results and needs only NumPy."""
