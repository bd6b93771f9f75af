import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from psycopg.errors import DiskFull


class SetupError(Exception):
    """Jide cannot start. The message is one line, for the operator."""


@contextmanager
def one_line_errors() -> Iterator[None]:
    """Exit without a traceback when the trouble is the operator's to mend."""
    try:
        yield
    except Exception as error:
        if line := _explain(error):
            sys.exit(f"jide: {line}")
        raise


def _explain(error: Exception) -> str | None:
    from language.embedder import EmbedderError

    if isinstance(error, SetupError | EmbedderError):
        return str(error)
    if isinstance(error.__cause__, DiskFull):
        return "The database's disk is full."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The disk is full: could not write {error.filename or 'to JIDE_HOME or JIDE_CACHE'}."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return None
