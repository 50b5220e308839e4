"""Files sent from a browser or a script, on their way to becoming instances."""
