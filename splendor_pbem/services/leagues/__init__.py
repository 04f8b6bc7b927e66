"""Leagues: organising one, joining one, reading one, and the sweep that runs them."""
