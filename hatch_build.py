"""Put compiled translations and the templates into the wheel."""

import runpy
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Assets(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        runpy.run_path(str(Path(self.root, "config/translations.py")))["compile_translations"]()
        if version != "editable":
            build_data["force_include"]["templates"] = "config/templates"
