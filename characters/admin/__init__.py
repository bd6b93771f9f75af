"""The designers' admin. Importing a module here registers its pages."""

from characters.admin import accounts, entries

__all__ = ["accounts", "entries"]
