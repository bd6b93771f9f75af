"""Working memory: the tasks that a character is in the middle of, and a graph of notes.

The tools that write it are in `memories.working.tools`, which imports recall and so cannot be imported from here.
"""

from memories.working.chain import OpenTask, open_tasks, task_lines, tidy_tasks
from memories.working.graph import Info

__all__ = ["Info", "OpenTask", "open_tasks", "task_lines", "tidy_tasks"]
