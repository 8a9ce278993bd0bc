"""The program's first lines, which answer Ctrl+C while the rest is being imported."""

import os
import signal


def main() -> None:
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda number, frame: os._exit(128 + number))
    from mojiscope.tui.cli import main

    main.main()
