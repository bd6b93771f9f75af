class EmbedderError(Exception):
    """The embedding model cannot be used. The message is one line, for the operator."""
