from django.apps import apps


def contents(*app_labels):
    """Every row of these apps, to tell whether anything has changed."""
    models = (model for label in app_labels for model in apps.get_app_config(label).get_models())
    return {model._meta.label: list(model._base_manager.order_by("pk").values()) for model in models}
