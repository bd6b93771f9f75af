"""API keys. Only a hash is stored: a key is long and random, so a fast hash is enough."""

import hashlib
import secrets

from django.utils import timezone

from characters.models import ApiKey, Game

KEY_PREFIX = "jide_"


def digest_of(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def create_key(game: Game, *, label: str = "") -> str:
    key = KEY_PREFIX + secrets.token_urlsafe(32)
    ApiKey.objects.create(game=game, label=label, prefix=key[: len(KEY_PREFIX) + 6], digest=digest_of(key))
    return key


def revoke_key(key: ApiKey) -> None:
    ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now())
