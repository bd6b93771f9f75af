ADMIN_APPS = [
    "unfold",
    "unfold.contrib.filters",
    "unfold.contrib.forms",
    "unfold.contrib.simple_history",
    "simple_history",
    "axes",
]
ADMIN_MIDDLEWARE: list[str] = []
