"""One module for each subcommand of `likewise`, each with a click `command`."""
