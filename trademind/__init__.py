"""The installed launcher. Importing it puts `core` within reach: the wheel's own copy, or the clone's."""

import os
import sys
from pathlib import Path

_here = Path(__file__).resolve().parent
sys.path.insert(0, str(_here / "tree" if (_here / "tree" / "app").is_dir() else _here.parent))


def main() -> None:
    # Pydantic would search every installed package for plugins, which takes a twentieth of a short command's time.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # No matrix here is large, and OpenBLAS's spare threads would spin while the app starts.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from app.cli import trademind

    trademind(prog_name="trademind")


if __name__ == "__main__":
    main()
