"""The optional language model: any OpenAI-compatible server."""

from language.llm.client import Answer, Llm, LlmError, TooLongError, get_llm
from language.llm.replies import strip_reasoning

__all__ = ["Answer", "Llm", "LlmError", "TooLongError", "get_llm", "strip_reasoning"]
