"""The operators' admin. Importing a module here registers its pages."""
