"""Taking in study files, instances with their media, and rankings gathered elsewhere."""
