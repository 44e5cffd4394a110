"""Reads a kept deck in its first form, which holds whole experiments in place of tables."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bandit_tui.decks import reading
from bandit_tui.decks.listing import is_deck
from bandit_tui.decks.model import Deck, Slide, new_key
from bandit_tui.decks.revising import revised
from bandit_tui.errors import InputError
from bandit_tui.experiments.serialize import Table, from_table
from bandit_tui.files import course
from bandit_tui.files.data import attach
from bandit_tui.files.home import state_table


def migrated(table: Table) -> tuple[Deck, Deck]:
    """The deck as it was read, as far as its files still show that, and with its edits."""
    theirs = Deck(str(table["title"]), ())
    with suppress(InputError):
        sources = table["sources"]
        is_alone = len(sources) == 1 and not is_deck(sources)
        read = reading.read_alone(sources[0]) if is_alone else reading.read(sources)
        theirs = replace(read, overrides=table["overrides"])
    left = [slide for slide in theirs.slides if slide.key.partition("*")[0] in table["listed"]]
    base, slides = replace(theirs, slides=tuple(left)), []
    for item in table["slides"]:
        slide = next((s for s in left if s.key.partition("*")[0] == item["origin"]), None)
        if slide:
            left.remove(slide)
            slides += _with_edits(reading.built(slide, theirs.overrides), item)
        elif held := item.get("edited") or item.get("read"):
            slides.append(Slide(table=held))
        elif item["origin"] in course.lessons():
            slides.append(replace(reading.linked(item["origin"], Path(), []), key=new_key()))
    return base, replace(base, slides=tuple(slides))


def _with_edits(slide: Slide, item: Table) -> list[Slide]:
    """If its file has changed since the edits were made, both versions stay."""
    if "edited" not in item:
        return [slide]
    with suppress(InputError, KeyError):
        read = from_table(item["read"], attach)
        if slide.experiment and state_table(slide.experiment) == state_table(read):
            edited = revised(replace(slide, experiment=read), from_table(item["edited"], attach))
            return [slide.with_table(edited.table)]
    return [slide, Slide(table=item["edited"])]
