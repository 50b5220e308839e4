"""Average faces and outfits by score."""
