"""The designers' playground, and the rest of a character's page that needs players."""
