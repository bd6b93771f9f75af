"""What follows from where Jide is reached."""

import os
from urllib.parse import urlsplit

from config.errors import SetupError
from config.home import home, stored_secret_key

DEBUG = False
SECRET_KEY = os.environ.get("JIDE_SECRET_KEY") or stored_secret_key(home())
JIDE_METRICS_TOKEN = os.environ.get("JIDE_METRICS_TOKEN", "")

JIDE_PUBLIC_URL = os.environ.get("JIDE_PUBLIC_URL", "").strip().rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *os.environ.get("JIDE_ALLOWED_HOSTS", "").replace(",", " ").split()]

_public = urlsplit(JIDE_PUBLIC_URL)
if JIDE_PUBLIC_URL:
    if _public.scheme not in ("http", "https") or not _public.hostname or _public.path or _public.query:
        raise SetupError("JIDE_PUBLIC_URL must be an address with no path, such as https://jide.example.com.")
    ALLOWED_HOSTS.append(f"[{_public.hostname}]" if ":" in _public.hostname else _public.hostname)
    CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc.lower()}"]

if _public.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = _public.netloc
    # A game's server may call the API directly, on a private network.
    SECURE_REDIRECT_EXEMPT = ["^api/"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
