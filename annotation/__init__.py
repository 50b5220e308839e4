"""Studies, instances and media, raters and groups, batches and labels."""
