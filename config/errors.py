class SetupError(Exception):
    """Jide cannot start. The message is one line, for the operator."""
