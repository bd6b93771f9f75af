from django.apps import AppConfig


class JideConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        import config.celery  # noqa: F401  (shared tasks bind to this app)
