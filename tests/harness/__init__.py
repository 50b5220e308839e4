"""Real servers and simulated clients on loopback, for the system tests and the benchmarks."""
