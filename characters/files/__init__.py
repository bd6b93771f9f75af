"""Palaces as files. The admin, the API and the commands all go through these functions."""

from characters.files.contents import LARGEST_FILE
from characters.files.exporting import EXPORTS, download
from characters.files.importing import apply_import, plan_import
from characters.files.plans import Plan

__all__ = ["EXPORTS", "LARGEST_FILE", "Plan", "apply_import", "download", "plan_import"]
