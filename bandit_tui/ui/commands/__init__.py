"""Everything that a key or a click can do. Importing this fills the table of actions."""

# isort: off
from bandit_tui.ui.commands import editing, playing, viewing, saving, menus

__all__ = ["editing", "menus", "playing", "saving", "viewing"]
