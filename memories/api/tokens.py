"""Bond tokens, for a client that must not hold the game's key."""

from datetime import datetime, timedelta
from uuid import UUID

from django.core import signing
from django.utils import timezone

from characters.api.base.auth import Caller, KeyAuthentication, KeyScheme
from characters.models import ApiKey, Game
from characters.sql import Query
from memories.models import Bond

TOKEN_PREFIX = "jidebond_"
TOKEN_LIFE = timedelta(hours=24)
_SALT = "jide.bond-token"

# A token dies with its bond, and with the key that issued it.
_ISSUER = Query(
    """select {columns} from characters_apikey k join characters_game g on g.id = k.game_id
       where k.id = %(key)s and k.revoked_at is null and exists (select from memories_bond where uid = %(bond)s)""",
    k=ApiKey,
    g=Game,
)


def issue_token(bond: Bond, *, key_id: int) -> tuple[str, datetime]:
    return TOKEN_PREFIX + signing.dumps([key_id, bond.uid.hex], salt=_SALT), timezone.now() + TOKEN_LIFE


class KeyOrTokenAuthentication(KeyAuthentication):
    def caller(self, secret: str) -> Caller | None:
        if not secret.startswith(TOKEN_PREFIX):
            return super().caller(secret)
        try:
            key_id, uid = signing.loads(secret.removeprefix(TOKEN_PREFIX), salt=_SALT, max_age=TOKEN_LIFE)
        except signing.BadSignature:
            return None
        return next((Caller(game, key.pk, UUID(uid)) for key, game in _ISSUER.all(key=key_id, bond=UUID(uid))), None)


class KeyOrTokenScheme(KeyScheme):
    target_class = KeyOrTokenAuthentication
    match_subclasses = True
    name = "gameKeyOrBondToken"
