#!/usr/bin/env python3
"""The `assay` that pip installs: becomes the package's program, without importing the package."""

import os
import sys
from importlib.util import find_spec

package = find_spec("assay")
for folder in (package and package.submodule_search_locations) or []:
    program = os.path.join(folder, "assay")
    if os.path.isfile(program):
        os.execv(program, ["assay", *sys.argv[1:]])
sys.exit(f"assay: {sys.executable} does not find the installed package; check PYTHONPATH")
