"""Celery tasks. Each carries ids alone, and is safe to run twice."""
