"""Makes the virtual environment for `run`, `run-tests` and the installer.

It needs only the standard library, and starts on an older Python in order to say which one is needed.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
_OLDEST = (3, 11)
_SYSTEM_PYTHON = "/usr/bin/python3"


def fail(sentence: str) -> NoReturn:
    print(sentence, file=sys.stderr)
    sys.exit(2)


def succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def apt_install(*packages: str) -> bool:
    """Install Debian's packages, on a system that has them."""
    if not shutil.which("apt-get"):
        return False
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"]
    print(f"Installing {', '.join(packages)} with apt.", file=sys.stderr)
    try:
        subprocess.call([*apt, "update"], stdout=sys.stderr)  # one dead repository need not stop the others
        return subprocess.call([*apt, "install", "-y", "--no-install-recommends", *packages], stdout=sys.stderr) == 0
    except OSError:
        return False


def _recent_python() -> str:
    if sys.version_info >= _OLDEST:
        return sys.executable
    for minor in range(_OLDEST[1], _OLDEST[1] + 10):
        if found := shutil.which(f"python3.{minor}"):
            return found
    fail("The referee needs Python 3.11 or later: install one from python.org, and run this again.")


def _system_pins() -> list[str]:
    """picamera2 breaks under any numpy but the system's, and OpenCV would bring a newer one."""
    ask = [_SYSTEM_PYTHON, "-c", "import numpy; print(numpy.__version__)"]
    numpy = subprocess.run(ask, capture_output=True, text=True).stdout.strip()
    if not numpy:
        return []
    return [f"numpy=={numpy}", *(["opencv-python-headless<4.12"] if numpy.startswith("1.") else [])]


def install(folder: Path, requirements: list[str], on_system: bool) -> None:
    """Install into the environment at `folder`, making it first if it is missing or broken.

    `on_system` builds on the system's Python and its packages, the only ones that libcamera serves.
    """
    pins = _system_pins() if on_system else []
    python = _python_in(folder)
    if not succeeds(python, "-m", "pip", "--version"):
        base, options = (_SYSTEM_PYTHON, ["--system-site-packages"]) if on_system else (_recent_python(), [])
        make = (base, "-m", "venv", "--clear", *options, str(folder))
        if not (succeeds(*make) or (apt_install("python3-venv") and succeeds(*make))):
            fail(f"{folder} could not be made: check that you may write there, and that Python's venv is installed.")
    pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--prefer-binary"]
    if subprocess.call([*pip, *requirements, *pins], stdout=sys.stderr) != 0:
        fail("The libraries could not be installed (pip says why above): check the network, and run this again.")


def _python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def checkout_python(extra: str = "") -> Path:
    """The Python of this checkout's `.venv`. Once it is up to date, no network is needed."""
    folder = ROOT / ".venv"
    python, stamp = _python_in(folder), folder / f"installed-{extra or 'base'}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if not (stamp.exists() and stamp.read_text() == wanted and succeeds(python, "-c", "import flask")):
        print("Installing the libraries into .venv. This happens once, and takes a minute or two.", file=sys.stderr)
        has_pi_camera = succeeds(_SYSTEM_PYTHON, "-c", f"import libcamera, sys; assert sys.version_info >= {_OLDEST}")
        install(folder, ["--editable", f"{ROOT}[{extra}]" if extra else str(ROOT)], on_system=has_pi_camera)
        stamp.write_text(wanted)
    return python


def become(python: Path, *arguments: str) -> NoReturn:
    """Carry on as that program, so that signals reach it. Windows can only wait for it."""
    command = [str(python), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    try:
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    install(Path(sys.argv[1]), sys.argv[2:], on_system=True)
