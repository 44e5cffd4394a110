"""ASCII stand-ins for our symbols, for output whose encoding lacks them."""

import codecs

_LOOKALIKES = {
    fancy: plain
    for group, plain in {
        "╭╮╰╯├┤┼┬┴": "+", "─–−┄—": "-", "━": "=", "│┊‖": "|", "●•": "o", "■█▓▅▆▇": "#", "▲↑": "^",
        "▼↓": "v", "◀‹←≤↵": "<", "▶›→▸≥": ">", "◆✗": "x", "★": "*", "·…░": ".", "±≈": "~",
        "ε": "e", "δ": "d", "γ": "g", "π": "p", "✓": "+", "×": "x", "▒▃▄": ":", "▁▂": "_",
        "▏┃": "|", "▀": "#", "↘": "\\", "↙": "/",
        "┏┓┗┛": "#", "╌": "-", "╎": ":", "↻": "@", "○◉": "O",
    }.items()
    for fancy in group
}  # fmt: skip


def _lookalike(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end]
    return "".join(_LOOKALIKES.get(character, "?") for character in text), error.end


# Pass this as a stream's `errors`.
LOOKALIKE = "bandit-tui-lookalike"
codecs.register_error(LOOKALIKE, _lookalike)
