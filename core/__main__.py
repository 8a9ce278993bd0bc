"""python -m mojiscope"""

from mojiscope.tui.cli.launch import main

if __name__ == "__main__":
    main()
