"""Text tools for Chinese and English. Nothing here knows of Django."""
