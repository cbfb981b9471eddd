"""The `polytrig` command, which hands over to the compiled program."""

import os
import signal
import sys

from polytrig._installation import program_environment, program_path


def main() -> None:
    # Python ignores these, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execve(program_path(), ["polytrig", *sys.argv[1:]], program_environment())


if __name__ == "__main__":
    main()
