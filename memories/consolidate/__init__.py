"""Scoring, merging, promoting and forgetting, one bond at a time."""
