"""What a test needs beyond Python. Without it the test is named and skipped; in CI it fails."""

import os
import shutil

import pytest


def lacking(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"not run: needs {what}")


def program(name):
    return shutil.which(name) or lacking(name)
