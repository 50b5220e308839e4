"""Running Likewise: the web server, the workers, the scheduler and their supervisor."""
