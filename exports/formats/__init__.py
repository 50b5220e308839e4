"""The file formats in which tables and rankings are written."""
