"""Each tab at two sizes, with its colours.

After a change that is meant, look at the differences and update the files with
`UPDATE_SNAPSHOTS=1 pytest tests/views/test_snapshots.py`.
"""

import os
import string
from itertools import groupby
from pathlib import Path

import pytest

from tests.helpers import User

FOLDER = Path(__file__).with_name("snapshots")
TABS = {
    "compare": "testbed --runs 40 --steps 100",
    "sweep": "parameter-study --runs 10 --steps 50",
    "pac": "best-arm --runs 5",
    "mdp": "-p riverswim -a r-max:m=20 -a value-iteration --horizon 10 --runs 3",
}


def styled_text(strips):
    """The text; then each row's styles, as a letter and a count of cells; then the letters."""
    letters, rows = {}, []
    for strip in strips:
        runs = []
        for style, segments in groupby(strip, lambda s: str(s.style.clear_meta_and_links())):
            letter = letters.setdefault(style, string.ascii_letters[len(letters)])
            runs.append(f"{letter}{sum(segment.cell_length for segment in segments)}")
        rows.append(" ".join(runs))
    legend = [f"{letter}: {style}" for style, letter in letters.items()]
    return "\n".join([*(strip.text.rstrip() for strip in strips), "", *rows, "", *legend, ""])


@pytest.mark.parametrize("tab", TABS)
def test_a_tab_looks_as_it_did(tab):
    for width, height in ((120, 36), (80, 24)):
        seen = styled_text(User(TABS[tab], (width, height)).press("G").strips)
        path = FOLDER / f"{tab}-{width}x{height}.txt"
        if os.environ.get("UPDATE_SNAPSHOTS"):
            path.write_text(seen, encoding="utf-8")
        assert seen == path.read_text(encoding="utf-8")
