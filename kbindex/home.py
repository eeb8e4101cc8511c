"""Where state lives."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """``$KBCLASSIFY_HOME``, or the platform's user data folder."""
    return Path(os.environ.get("KBCLASSIFY_HOME") or user_data_path("kbclassify")).expanduser()
