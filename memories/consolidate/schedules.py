def install_default_schedules() -> None:
    """Create the schedules that are missing."""
