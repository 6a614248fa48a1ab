"""Try or test Vihje on a machine that has only Python. Each command makes its own environment.

python run.py example [OPTIONS OF ANALYZE]
python run.py test [OPTIONS OF PYTEST]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
COMMANDS = {
    "example": (".", "vihje analyze examples/articles --config examples/vihje.toml"),
    "test": (".[dev]", "pytest -n 2 --dist loadfile"),
}


def environment(name: str, package: str) -> Path:
    """The Python of an environment that has the package, at the pinned versions."""
    folder = ROOT / f".venv-{name}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    wanted = b"".join((ROOT / file).read_bytes() for file in ("pyproject.toml", "constraints.txt"))
    stamp = folder / "installed"
    if not stamp.exists() or stamp.read_bytes() != wanted:
        print(f"Installing into {folder.name}, once only.", file=sys.stderr)
        venv.create(folder, with_pip=True)
        install = [python, "-m", "pip", "install", "-q", "-c", "constraints.txt", "-e", package]
        if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
            sys.exit("The installation failed; pip says why above.")
        stamp.write_bytes(wanted)
    return python


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Vihje needs Python 3.11 or later.")
    name, *options = sys.argv[1:] or [""]
    if name not in COMMANDS:
        sys.exit(__doc__)
    package, command = COMMANDS[name]
    python = environment(name, package)
    sys.exit(subprocess.call([python, "-m", *command.split(), *options], cwd=ROOT))
