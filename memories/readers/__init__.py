"""Readers turn talk into proposals. They never touch the database."""
