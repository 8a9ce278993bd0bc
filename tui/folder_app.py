"""A folder, or several files, on the screen."""

from mojiscope.tui.host import Host
from mojiscope.tui.model.folder import Folder, Request
from mojiscope.tui.screens.folder import FolderScreen


class FolderApp(Host):
    def __init__(self, request: Request, *, ascii_only: bool = False) -> None:
        super().__init__(ascii_only)
        self.folder = Folder(request, self.in_background)

    def get_default_screen(self) -> FolderScreen:
        return FolderScreen(self.folder)

    def on_mount(self) -> None:
        self.folder.start()
