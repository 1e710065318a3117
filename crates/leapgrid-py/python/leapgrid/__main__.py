"""The `leapgrid` command."""

import signal
import sys

from ._native import run_command


def main() -> int:
    # Python's own handler would not run until the command had finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["leapgrid", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
