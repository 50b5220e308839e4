"""Analyses and exports, as console pages and staff API routes."""
