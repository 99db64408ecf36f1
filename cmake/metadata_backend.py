"""Stands in for an sdist's build backend while pip downloads it.

pip asks the backend for a package's name and version before it saves the archive. The real ones
would install their tools and compile a Python module to answer; the archive's PKG-INFO has both.
"""

import email
import shutil
from pathlib import Path


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: object = None
) -> str:
    name = email.message_from_bytes(Path("PKG-INFO").read_bytes())["Name"]
    folder = Path(metadata_directory, f"{name}.dist-info")
    folder.mkdir()
    shutil.copy("PKG-INFO", folder / "METADATA")
    return folder.name
