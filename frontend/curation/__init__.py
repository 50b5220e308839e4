"""The pages and API routes for making instances from video."""
