"""Installs NVIDIA's Triton for the CPU into an environment of its own, in the user's cache."""

import hashlib
import os
import subprocess
import sys
import sysconfig
import venv
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from woundgauge.errors import UnavailableError

# Installed without dependencies. The wheel holds Triton 2.51, whose Python backend returns empty
# tensors under NumPy 2.
_PACKAGES = (
    "nvidia-pytriton==0.7.0",
    "numpy==1.26.4",
    "onnxruntime==1.32.0",
    "scipy==1.17.1",
    "xgboost-cpu==3.2.0",
)
_PYTHON = sysconfig.get_python_version()


@dataclass(frozen=True)
class Triton:
    folder: Path

    @property
    def program(self) -> Path:
        return self._wheel / "bin" / "tritonserver"

    @property
    def backends(self) -> Path:
        return self.folder / "backends"

    @property
    def environment(self) -> dict[str, str]:
        """Makes the Python backend use this folder's packages, and no others."""
        kept = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "PYTHONHOME")}
        return kept | {
            "PATH": os.pathsep.join([str(self.folder / "bin"), *os.get_exec_path()]),
            "LD_LIBRARY_PATH": str(_libpython().parent),
        }

    @property
    def _wheel(self) -> Path:
        return self.folder / f"lib/python{_PYTHON}/site-packages/pytriton/tritonserver"

    def install(self) -> None:
        venv.create(self.folder, clear=True, symlinks=True, with_pip=True)
        pip = [f"{self.folder}/bin/python", "-m", "pip", "install", "--no-deps", "--no-compile"]
        pip += ["--disable-pip-version-check", *_PACKAGES]
        if subprocess.run(pip, stdout=sys.stderr, env=self.environment, check=False).returncode:
            raise UnavailableError("TRITON_NOT_INSTALLED", "pip could not install Triton.")
        links = self.folder / "unfinished" / "python"
        links.mkdir(parents=True)
        stub = self._wheel / f"python_backend_stubs/{_PYTHON}/triton_python_backend_stub"
        for file in (stub, *(self._wheel / "backends/python").iterdir()):
            (links / file.name).symlink_to(file)
        links.parent.rename(self.backends)  # last: it marks the installation as whole


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "woundgauge")


def installed_triton() -> Triton:
    if sys.platform != "linux" or sys.version_info >= (3, 13) or not _libpython().exists():
        raise UnavailableError(
            "TRITON_UNSUPPORTED",
            "A local Triton needs Linux, and Python 3.11 or 3.12 with its shared library "
            f"(on Debian, the package libpython{_PYTHON}).",
        )
    recipe = hashlib.sha256(repr((_PACKAGES, sys.base_prefix, _PYTHON)).encode()).hexdigest()
    triton = Triton(cache_folder() / f"triton-{recipe[:12]}")
    triton.folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(triton.folder.with_suffix(".lock")):
        if not triton.backends.exists():
            print(f"Installing Triton into {triton.folder} (about 400 MB).", file=sys.stderr)
            triton.install()
    return triton


def _libpython() -> Path:
    return Path(sysconfig.get_config_var("LIBDIR") or "", f"libpython{_PYTHON}.so.1.0")
