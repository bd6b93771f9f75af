"""The operators' admin. Importing a module here registers its pages."""

from memories.admin import access, bonds, games, runs, schedules, turns

__all__ = ["access", "bonds", "games", "runs", "schedules", "turns"]
