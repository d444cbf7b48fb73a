"""Writing a file so that it is whole or as it was."""

import os
import shutil
import tempfile
from pathlib import Path

from .arguments import file_path


def write(path: object, content: bytes) -> None:
    destination = file_path("path", path).resolve()
    if not destination.parent.is_dir():
        raise FileNotFoundError(f"The folder of 'path' does not exist: {destination.parent}")
    if destination.exists() and not destination.is_file():
        raise ValueError(f"'path' must name a regular file, which {destination} is not.")
    if destination.exists() and not os.access(destination, os.W_OK):
        raise PermissionError(f"'path' is read-only: {destination}")
    # A folder rather than a file, since a temporary file's permissions would be private.
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".saving-") as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            if destination.is_file():
                shutil.copymode(destination, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(destination)
