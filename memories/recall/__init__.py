"""What comes to mind on hearing a line, whether to say it, and the prompt text for it. Recall writes nothing."""

from memories.recall.answer import DEFAULT_BUDGET, DEFAULT_LIMIT, MAX_BUDGET, MAX_LIMIT, MIN_BUDGET, Recall, recall
from memories.recall.found import Recalled

__all__ = ["DEFAULT_BUDGET", "DEFAULT_LIMIT", "MAX_BUDGET", "MAX_LIMIT", "MIN_BUDGET", "Recall", "Recalled", "recall"]
