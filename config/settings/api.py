"""The REST API and its OpenAPI schema."""

import os

# Calls a minute, counted in each web process unless the cache is shared.
JIDE_KEY_RATE = int(os.environ.get("JIDE_KEY_RATE", 60_000))
JIDE_TOKEN_RATE = int(os.environ.get("JIDE_TOKEN_RATE", 600))

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["characters.api.base.auth.KeyAuthentication"],
    # Authentication refuses everyone without a key.
    "DEFAULT_PERMISSION_CLASSES": [],
    "DEFAULT_THROTTLE_CLASSES": ["characters.api.base.throttle.CallerThrottle"],
    "DEFAULT_PARSER_CLASSES": ["characters.api.base.json.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["characters.api.base.json.JsonRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "characters.api.base.json.AlwaysJson",
    "DEFAULT_PAGINATION_CLASS": "characters.api.base.pagination.Pages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "characters.api.base.errors.exception_handler",
    "UNAUTHENTICATED_USER": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Jide",
    "DESCRIPTION": "Long-term memory for game and companion characters.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    # The default validator badge calls swagger.io.
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    # Enums inline: several objects have a "state", "kind" or "language" of their own.
    "POSTPROCESSING_HOOKS": [],
}
