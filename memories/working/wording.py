import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def wording(language: str, package: str = __package__) -> dict[str, Any]:
    """One language's table from the package's `wording.toml`."""
    return tomllib.loads(files(package).joinpath("wording.toml").read_text("utf-8"))[language]
