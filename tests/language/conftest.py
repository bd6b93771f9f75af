from tests.scripted_llm import llm  # noqa: F401
