"""The history of consolidation runs."""
