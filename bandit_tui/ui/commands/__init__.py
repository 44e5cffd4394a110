"""Everything that a key or a click can do. Importing this fills the table of actions."""

from bandit_tui.ui.commands import (  # noqa: F401
    decks,
    editing,
    menus,
    problems,
    runs,
    saving,
    sources,
    studying,
    tabs,
    viewing,
    wording,
)
