ADMIN_APPS: list[str] = []
ADMIN_MIDDLEWARE: list[str] = []
