"""Flat illustrations of people. One unit is about a hundredth of a head; the origin lies between the eyes."""
