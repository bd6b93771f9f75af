"""Cases written one a line, as `text => telling`."""

import pytest


def table(rows):
    return pytest.mark.parametrize(("text", "telling"), [row.split(" => ") for row in rows.strip().split("\n")])
