import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def wording(language: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("wording.toml").read_text("utf-8"))[language]
