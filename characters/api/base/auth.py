from dataclasses import dataclass
from uuid import UUID

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from characters.keys import digest_of
from characters.models import Game
from characters.sql import Query

KEY_AND_GAME = """characters_apikey k
    join characters_game g on g.id = k.game_id and k.digest = %(digest)s and k.revoked_at is null"""
_KEY = Query(f"select {{columns}}, k.id from {KEY_AND_GAME}", g=Game)


@dataclass(frozen=True)
class Caller:
    game: Game
    key_id: int
    # Set when the caller holds a bond token, which opens this bond alone.
    bond_uid: UUID | None = None


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, Caller]:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").strip().partition(" ")
        if scheme.lower() != "bearer":
            raise AuthenticationFailed("Send the game's key as 'Authorization: Bearer <key>'.")
        caller = self.caller(secret.strip())
        if caller is None:
            raise AuthenticationFailed("This key or token is unknown, expired, revoked or not valid for this route.")
        return None, caller

    def caller(self, secret: str) -> Caller | None:
        return next((Caller(*row) for row in _KEY.all(digest=digest_of(secret))), None)

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = KeyAuthentication
    name = "gameKey"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
