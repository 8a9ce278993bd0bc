"""python -m mojiscope"""

from mojiscope.tui.cli.launch import main

main()
