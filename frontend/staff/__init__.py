"""What the console and the staff API both show and do."""
