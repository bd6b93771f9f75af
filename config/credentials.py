from pathlib import Path

from django.conf import settings
from pydantic import BaseModel

from config.home import write_private


class Credentials(BaseModel):
    """Kept in a private file, so that they are not lost with the terminal's scrollback."""

    password: str = ""
    # Tells whether the password has been changed since, without the cost of hashing it.
    password_hash: str = ""
    demo_key: str = ""

    @staticmethod
    def path() -> Path:
        return settings.JIDE_HOME / "credentials.json"

    @classmethod
    def load(cls) -> "Credentials":
        return cls.model_validate_json(cls.path().read_bytes()) if cls.path().exists() else cls()

    def save(self) -> None:
        write_private(self.path(), self.model_dump_json(indent=2))
