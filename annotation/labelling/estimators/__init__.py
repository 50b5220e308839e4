"""The mathematics of labels: arrays in, frozen results out, and no Django."""
