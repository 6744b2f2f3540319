"""Where, with what and by whom a run was made."""

import getpass
import hashlib
import os
import platform
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import woundgauge
from woundgauge_verification.datasets.check import file_digest
from woundgauge_verification.packaged import PACKAGE
from woundgauge_verification.results import Package

_TOOLS = ("woundgauge", "pytest", "pytest-bdd", "simpleitk", "numpy")


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    model = next((line.partition(":")[2] for line in lines if line.startswith("model name")), "")
    return f"{model.strip() or platform.processor()} ({platform.machine()}), {os.cpu_count()} CPUs"


def software() -> str:
    return f"{platform.platform()}, Python {platform.python_version()}"


def tools() -> str:
    return ", ".join(f"{name} {metadata.version(name)}" for name in _TOOLS)


def account() -> str:
    try:
        return f"the account {getpass.getuser()}"
    except (KeyError, OSError):  # a container's user may have no name
        return "an account without a name"


def joint_digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def code_digest() -> str:
    """Of the installed Python source of the device and of this suite."""
    return joint_digest(
        f"{path.relative_to(package).as_posix()} {file_digest(path)}"
        for package in (Path(woundgauge.__file__).parent, PACKAGE)
        for path in sorted(package.rglob("*.py"))
    )


def soup() -> list[Package]:
    """Every installed package that woundgauge needs without its extras, directly or not."""
    found: dict[str, Package] = {}
    waiting, seen = [("woundgauge", "")], set()
    while waiting:
        name, extra = waiting.pop()
        if (name, extra) in seen:
            continue
        seen.add((name, extra))
        try:
            distribution = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            continue
        found[name] = _package(distribution)
        for needed in map(Requirement, distribution.requires or []):
            if not needed.marker or needed.marker.evaluate({"extra": extra}):
                waiting += [(canonicalize_name(needed.name), e) for e in ("", *needed.extras)]
    return [found[name] for name in sorted(found) if name != "woundgauge"]


def _package(distribution: metadata.Distribution) -> Package:
    def first(*keys: str) -> str:
        values = (value for key in keys for value in distribution.metadata.get_all(key) or [])
        return next((value.strip() for value in values if value.strip()), "")

    classifiers = distribution.metadata.get_all("Classifier") or []
    listed = [line.split(" :: ")[-1] for line in classifiers if line.startswith("License")]
    maker = first("Author", "Author-email", "Maintainer", "Maintainer-email")
    maker = maker.partition(" <")[0].strip('"') or first("Home-page", "Project-URL").split(", ")[-1]
    licence = first("License-Expression") or ", ".join(listed) or first("License")
    return Package(
        name=distribution.name,
        version=distribution.version,
        maker=maker[:80] or "not stated",
        licence=licence.partition("\n")[0][:80] or "not stated",
    )
