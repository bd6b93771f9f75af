"""Chat through any OpenAI client: recall, inject, generate, remember."""
