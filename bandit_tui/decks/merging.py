"""The three-way merge: the deck as it was read, as its files are now, and with the user's edits."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from bandit_tui.decks.model import Deck, Slide, new_key
from bandit_tui.decks.reading import built
from bandit_tui.params import show

Answer = Literal["ours", "theirs", "both"]


class Conflict(NamedTuple):
    """Something that both sides changed, with what each made of it."""

    # The slide's key, or "" for the deck itself.
    key: str
    subject: str
    ours: str
    theirs: str
    # Whether there are two versions of a slide, which could both stay.
    has_two: bool = False


Ask = Callable[[Conflict], Answer]
Answers = Mapping[Conflict, Answer]


def merge(base: Deck, theirs: Deck, ours: Deck, ask: Ask) -> Deck:
    """`theirs`, with what `ours` changed of `base`."""
    was, there, here = base.by_key, theirs.by_key, ours.by_key
    gained = [slide.table for slide in theirs.slides if slide.key not in was | here]
    kept: dict[str, list[Slide]] = {}
    for key in there | here:
        if key not in there and here[key] != was.get(key) and here[key].table in gained:
            # Another copy of the app has saved this very slide, under a name of its own.
            gained.remove(here[key].table)
        else:
            kept[key] = _versions(was.get(key), there.get(key), here.get(key), ask)
    order = _order(base, theirs, ours, ask)
    slides = tuple(slide for key in order for slide in kept.get(key, []))
    title = theirs.title if ours.title == base.title else ours.title
    if len({base.title, theirs.title, ours.title}) == 3:
        conflict = Conflict("", "The deck's title", ours.title, theirs.title)
        title = theirs.title if ask(conflict) == "theirs" else ours.title
    return replace(theirs, title=title, slides=slides)


def _versions(was: Slide | None, there: Slide | None, here: Slide | None, ask: Ask) -> list[Slide]:
    """What becomes of one slide: nothing, one version, or both."""
    if here == was or (here and here == there):
        return [there] if there else []
    if there == was:
        return [here] if here else []
    if here is None or there is None:
        edited = here or there
        if edited is None:
            return []
        sides = ("edited", "removed") if here else ("removed", "edited")
        answer = ask(Conflict(edited.key, edited.title, *sides))
        return [] if answer == ("theirs" if here else "ours") else [edited]
    clashes: list[tuple[str, object, object]] = []
    table = was.table if was else {}
    mine = there.with_table(_merged(table, there.table, here.table, "", clashes))
    yours = there.with_table(_merged(table, here.table, there.table, "", []))
    if not clashes and built(mine, {}).error and not built(there, {}).error:
        # Each side's changes are sound alone, as with a horizon here and a discount there.
        mine, yours = there.with_table(here.table), there
        clashes = [(key, here.get(key), there.get(key)) for key in _differing(here, there)]
    if not clashes:
        return [mine]
    ours = "; ".join(_said(key, value) for key, value, _ in clashes)
    theirs = there.error or "; ".join(_said(key, value) for key, _, value in clashes)
    answer = ask(Conflict(here.key, here.title, ours, theirs, has_two=True))
    if yours == there:
        yours = there  # With its error, if it is broken.
    if answer == "both":
        return [yours, replace(mine, key=new_key())]
    return [mine if answer == "ours" else yours]


def _differing(one: Slide, other: Slide) -> list[str]:
    keys = (key.lower() for key in (one.table or {}) | (other.table or {}))
    return [key for key in keys if one.get(key) != other.get(key)]


def _said(key: str, value: object) -> str:
    if not key:
        return "edited"
    return f"no {key}" if value is None else f"{key} = {show(value)}"


def _merged(
    base: Any, other: Any, winner: Any, place: str, clashes: list[tuple[str, object, object]]
) -> Any:
    """Plain values, with None for a key that is absent. Where both changed one, `winner` stands."""
    if winner in (base, other):
        return other
    if other == base:
        return winner
    if isinstance(other, dict) and isinstance(winner, dict) and isinstance(base, dict | None):
        base = base or {}
        if other.get("type") == winner.get("type"):
            table = {}
            for key in other | winner:
                value = _merged(base.get(key), other.get(key), winner.get(key), key, clashes)
                if value is not None:
                    table[key] = value
            return table
    if place in ("agents", "claims") and _in_place(base, other) and _in_place(base, winner):
        versions = zip(base, other, winner, strict=True)
        return [_merged(*items, place.removesuffix("s"), clashes) for items in versions]
    clashes.append((place, winner, other))
    return winner


def _in_place(base: object, changed: object) -> bool:
    """Whether a list's items were only edited, and none added, removed or moved."""
    if not (isinstance(base, list) and isinstance(changed, list) and len(base) == len(changed)):
        return False
    return all(new == old or new not in base for old, new in zip(base, changed, strict=True))


def _order(base: Deck, theirs: Deck, ours: Deck, ask: Ask) -> list[str]:
    """Every key of either side: in the order of the one that moved slides, if one did."""
    common = base.by_key.keys() & theirs.by_key.keys() & ours.by_key.keys()
    was, there, here = ([s.key for s in d.slides if s.key in common] for d in (base, theirs, ours))
    lead, other = (theirs, ours) if here == was else (ours, theirs)
    if was != here != there != was:
        mine, yours = (", ".join(slide.title for slide in deck.slides) for deck in (ours, theirs))
        if ask(Conflict("", "The order of the slides", mine, yours)) == "theirs":
            lead, other = theirs, ours
    order, after = list(lead.by_key), 0
    for key in other.by_key:
        if key not in order:
            order.insert(after, key)
        after = order.index(key) + 1
    return order
