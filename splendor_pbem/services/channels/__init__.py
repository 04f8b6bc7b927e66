"""Notices on other channels: adding a channel, and the sender's side of their outbox."""
