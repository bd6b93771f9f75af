"""Familiarity, trust and affinity, and the milestones and conflicts behind them."""

from memories.relationship.changes import dismiss_conflict, record_deed, record_talk, set_numbers, settle
from memories.relationship.standing import Cause, Conflict, Milestone, Standing, history, standing

__all__ = [
    "Cause",
    "Conflict",
    "Milestone",
    "Standing",
    "dismiss_conflict",
    "history",
    "record_deed",
    "record_talk",
    "set_numbers",
    "settle",
    "standing",
]
