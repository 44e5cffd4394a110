"""Shows the dialog that the state asks for, over the same screen.

A screen of its own would repaint everything, which takes seconds on a slow link.
"""

from textual.app import App
from textual.geometry import Offset

from bandit_tui.ui.dialogs import Dialog, Index, Menu, Picker, Prompt
from bandit_tui.ui.state import AppState
from bandit_tui.ui.widgets.box import Box, PageBox
from bandit_tui.ui.widgets.canvas import Send


def _box_for(dialog: Dialog, state: AppState, send: Send) -> Box:
    # Imported here, so that the first curve does not wait for them.
    from bandit_tui.ui.widgets.menu_box import IndexBox, MenuBox
    from bandit_tui.ui.widgets.prompt_box import ParagraphBox, PromptBox

    if isinstance(dialog, Picker):
        from bandit_tui.ui.widgets.picker_box import PickerBox

        return PickerBox(dialog, state, send)
    if isinstance(dialog, Prompt):
        return (ParagraphBox if dialog.paragraph else PromptBox)(dialog, state, send)
    if isinstance(dialog, Index):
        return IndexBox(dialog, state, send)
    if isinstance(dialog, Menu):
        return MenuBox(dialog, state, send)
    return PageBox(dialog, state, send)


class Overlay:
    def __init__(self, app: App[None], send: Send) -> None:
        self.app, self.send = app, send
        self.box: Box | None = None

    async def follow(self, state: AppState) -> None:
        """Open or close a box. When this returns, the next key goes to the right place."""
        screen = self.app.screen
        if self.box and self.box.dialog is not state.dialog:
            self.box.turn_into(state.dialog)
        if self.box and self.box.dialog is not state.dialog:
            screen.set_focus(None)
            if state.dialog is None and state.working:
                # If its answer is refused, it comes back with what was typed.
                self.box.display = False
                return
            box, self.box = self.box, None
            await box.remove()
        if state.dialog and self.box is None:
            self.box = _box_for(state.dialog, state, self.send)
            await screen.mount(self.box)
        if self.box:
            self.box.display = True
            screen.set_focus(self.box.keyboard, scroll_visible=False)
        elif screen.focused and not screen.focused.is_attached:
            # A click on a box that has closed, before it is painted over, gives it the keys.
            screen.set_focus(None)

    def show(self, state: AppState) -> None:
        if self.box and self.box.dialog is state.dialog:
            self.box.show(state)

    def covers(self, at: Offset) -> bool:
        return self.box is not None and self.box.region.contains_point(at)

    def paste(self, text: str) -> None:
        if self.box and self.box.display:
            self.box.paste(text)
