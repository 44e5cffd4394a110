"""The decks that are open: their order, the place in each, and every slide's own tab."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from bandit_tui.decks import reading
from bandit_tui.decks.drafts import Draft
from bandit_tui.decks.listing import Stamp
from bandit_tui.decks.model import Deck, Slide
from bandit_tui.decks.revising import revised
from bandit_tui.errors import InputError
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.kind import Job
from bandit_tui.experiments.lesson import Notes
from bandit_tui.experiments.serialize import Table
from bandit_tui.files import course
from bandit_tui.ui.slide_words import for_saving
from bandit_tui.ui.tab import Tab

OWN_TITLE = "My deck"


class OpenSlide:
    """A slide and, from the first visit on, the tab that holds its edits."""

    def __init__(self, slide: Slide, tab: Tab | None = None) -> None:
        # As its file has it, and as it was last added, updated or brought back.
        self.read = self.kept = slide
        self.tab = tab
        # A text slide's earlier tables, for undo.
        self.history: list[Table | None] = []
        self._edited: tuple[Slide, Experiment, Slide] | None = None

    def _as(self, experiment: Experiment) -> Slide:
        if experiment is self.kept.experiment:
            return self.kept
        return self.read if experiment == self.read.experiment else revised(self.kept, experiment)

    @property
    def now(self) -> Slide:
        """With the user's edits."""
        if self.tab is None:
            return self.kept
        kept, experiment = self.kept, self.tab.experiment
        if not self._edited or self._edited[0] is not kept or self._edited[1] is not experiment:
            self._edited = kept, experiment, self._as(experiment)
        return self._edited[2]

    def on_screen(self) -> Slide:
        """As it is saved: also with the view, and the words that apply after the edits."""
        if self.tab is None:
            return self.kept
        return self._as(for_saving(self.tab).with_view(self.tab.arranged_view()))

    @property
    def experiment(self) -> Experiment | None:
        """None if it is text, is broken, or is a lesson that has not been built yet."""
        return self.tab.experiment if self.tab else self.kept.experiment

    @property
    def edited(self) -> bool:
        return self.now != self.read

    @property
    def plays(self) -> bool:
        return not self.kept.error

    @property
    def title(self) -> str:
        """Its question instead, until it has played."""
        question = self.now.get("question")
        if isinstance(question, str) and question and not (self.tab and self.tab.progress.played):
            return Notes(question=question).heading
        return self.now.title

    def build(self, slide: Slide) -> None:
        """Take the slide as `reading.built` returns it, and give it a tab."""
        if slide == self.kept:
            self.read, self.kept = slide if self.read == slide else self.read, slide
        if self.tab is None and self.kept.experiment:
            self.tab = Tab(self.kept.experiment)

    def reword(self, table: Table) -> None:
        """Edit a text slide."""
        self.history.append(self.kept.table)
        self.kept = self.kept.with_table(table)

    def undo(self) -> None:
        if self.history:
            self.kept = self.kept.with_table(self.history.pop())

    def renew(self, read: Slide, edited: Slide) -> None:
        """Follow a merge. Undo brings back what was on screen."""
        if edited == self.now and read == self.read and self.plays:
            self.read = replace(read, experiment=self.read.experiment)
            self.kept = replace(self.kept, source=read.source, file=read.file)
            return
        if self.kept.text is not None and edited.table != self.kept.table:
            self.history.append(self.kept.table)
        shown = self.now == edited and self.tab
        self.read, self.kept = read, edited
        if edited.experiment is None:
            self.tab = None
        elif self.tab or edited != read:
            opened = read.experiment or edited.experiment
            self.tab = self.tab or Tab(opened)
            if not shown:
                self.tab.mark()
                self.tab.start_on(edited.experiment)
            self.tab.document.opened = opened


@dataclass(eq=False)
class OpenDeck:
    # The deck as its files had it when it was last merged with them.
    base: Deck
    title: str
    slides: list[OpenSlide]
    place: int = 0
    # False for a lesson's chapter or a file of results, where edits are only a try.
    lasting: bool = True
    # The name of its draft's file, and the earlier drafts that it has taken in.
    name: str = field(default_factory=lambda: secrets.token_hex(8))
    taken: tuple[Stamp, ...] = ()
    # Its files as they were when it last looked, whether or not it could follow them.
    seen: tuple[Stamp, ...] = ()
    # Removed slides and where they stood, for undo.
    removed: list[tuple[int, OpenSlide]] = field(default_factory=list)

    @classmethod
    def of(cls, deck: Deck, lasting: bool = True) -> "OpenDeck":
        slides = [OpenSlide(slide) for slide in deck.slides]
        return cls(deck, deck.title, slides, lasting=lasting, seen=deck.stamps)

    @classmethod
    def around(cls, tab: Tab) -> "OpenDeck":
        """A deck of one experiment that no file holds."""
        deck = cls.of(Deck("", (reading.slide_of(tab.document.opened),), alone=True), lasting=False)
        deck.slides[0].tab = tab
        return deck

    @property
    def label(self) -> str:
        return self.title or (self.base.file.name if self.base.file else "Slides")

    @property
    def chapter(self) -> str:
        """Its name in the course, if it is one of the chapters as it is taught."""
        name = self.base.sources[0] if len(self.base.sources) == 1 else ""
        return name if name in course.chapters() and not self.base.overrides else ""

    @property
    def is_single(self) -> bool:
        return self.base.alone and len(self.slides) == 1

    @property
    def slide(self) -> OpenSlide | None:
        return self.slides[self.place] if self.place < len(self.slides) else None

    def built(self, slide: OpenSlide) -> Slide:
        return reading.built(slide.kept, self.base.overrides)

    def made_ready(self, slide: OpenSlide) -> Slide:
        """The slow part of going to a slide: building a lesson, or building its world again."""
        if slide.experiment:
            # A plugin that has broken since it was read fails in its run.
            with suppress(InputError):
                replace(slide.experiment)
        return self.built(slide)

    def broken_words(self) -> str:
        numbered = enumerate(self.slides, 1)
        return " ".join(f"Slide {n} is broken: {s.kept.error}." for n, s in numbered if not s.plays)

    def first_sound(self) -> OpenSlide:
        first = next((slide for slide in self.slides if slide.plays), None)
        if first is None:
            raise InputError(self.broken_words() or "this deck has no slides")
        return first

    def draft(self, own: bool = False) -> Draft:
        ours = replace(self.base, title=self.title, slides=tuple(s.now for s in self.slides))
        lasting = self.lasting or (bool(self.chapter) and self._is_rewritten())
        return Draft(self.base, ours, own, self.place, lasting, self.taken)

    def _is_rewritten(self) -> bool:
        """Whether its order or its words were changed, which is more than trying out values."""
        tabs = [slide.tab for slide in self.slides if slide.tab]
        reworded = any(tab.experiment.notes != tab.document.opened.notes for tab in tabs)
        return reworded or [slide.read.key for slide in self.slides] != list(self.base.by_key)

    @property
    def unsaved(self) -> bool:
        return self.draft().unsaved

    def take(self, draft: Draft) -> None:
        """Become a draft that has been merged and built."""
        was, open_now, slides = draft.base.by_key, {s.kept.key: s for s in self.slides}, []
        for edited in draft.ours.slides:
            slide = open_now.get(edited.key) or OpenSlide(was.get(edited.key, edited))
            slide.renew(was.get(edited.key, slide.read), edited)
            slides.append(slide)
        self.arrange(slides)
        # Putting back a slide that has changed since would erase that change.
        self.removed = [
            (row, s) for row, s in self.removed if was.get(s.read.key, s.read) == s.read
        ]
        self.base, self.title, self.taken = draft.base, draft.ours.title, draft.taken
        self.seen = draft.base.stamps

    def arrange(self, slides: list[OpenSlide]) -> None:
        """Take another order. The place stays with its slide, if that is still there."""
        present, self.slides = self.slide, slides
        keys = {slide.kept.key for slide in slides}
        self.removed = [(row, slide) for row, slide in self.removed if slide.kept.key not in keys]
        if present in slides:
            self.place = slides.index(present)
        self.place = max(0, min(self.place, len(slides) - 1))


def empty_deck() -> OpenDeck:
    return OpenDeck.of(Deck(OWN_TITLE, ()))


class OpenDecks:
    def __init__(self, tab: Tab) -> None:
        self.present = OpenDeck.around(tab)
        # The one that screens are added to.
        self.own = empty_deck()
        # The others that have been open, which keep their edits for the user's return.
        self.others: list[OpenDeck] = []
        # The text slide that stands in place of the tab, if one does.
        self.text_slide: OpenSlide | None = None
        # Whether a screen was added since the last move, so that the index should show it.
        self.just_added = False
        # The slide that is computed ahead.
        self.ahead: OpenSlide | None = None
        # What was in front when a lesson was opened from the menu, which undo goes back to.
        self.before_opening: tuple[OpenDeck, Tab] | None = None

    def all(self) -> list[OpenDeck]:
        """Each once, with the present one last."""
        rest = dict.fromkeys([*self.others, self.own])
        return [*(deck for deck in rest if deck is not self.present), self.present]

    def from_sources(self, sources: tuple[str, ...]) -> OpenDeck | None:
        return next((d for d in self.all() if sources and d.base.sources == sources), None)

    def bring_forward(self, deck: OpenDeck) -> None:
        worth_keeping = self.present.slides and (self.present.lasting or self.present.chapter)
        if worth_keeping and self.present not in self.others:
            self.others.append(self.present)
        self.present, self.just_added, self.before_opening = deck, False, None
        self.text_slide = None

    def make_own(self, deck: OpenDeck) -> None:
        if self.own.slides and self.own not in self.others:
            self.others.append(self.own)
        self.own = deck

    def chapter(self, name: str) -> OpenDeck:
        for deck in self.all():
            if deck.chapter == name:
                return deck
        self.others.append(OpenDeck.of(reading.read([name]), lasting=False))
        return self.others[-1]

    def lesson(self, name: str) -> tuple[OpenDeck, OpenSlide]:
        """A lesson in its chapter, to which it returns if it was removed."""
        chapters = course.chapters()
        deck = self.chapter(next(key for key in chapters if name in chapters[key].lessons))
        for slide in deck.slides:
            if slide.read.key == name:
                return deck, slide
        deck.arrange([*deck.slides, OpenSlide(deck.base.by_key[name])])
        return deck, deck.slides[-1]

    def holder(self, tab: Tab) -> tuple[OpenDeck, OpenSlide] | None:
        """The slide that a tab belongs to, if any."""
        for deck in self.all():
            for slide in deck.slides:
                if slide.tab is tab:
                    return deck, slide
        return None

    def follow(self, tab: Tab) -> None:
        """Move to a tab's slide, if it is in this deck. The course counts as one deck."""
        if held := self.holder(tab):
            deck, slide = held
            if deck is self.present or (deck.chapter and self.present.chapter):
                self.bring_forward(deck)
                deck.place = deck.slides.index(slide)

    def shows(self, tab: Tab) -> bool:
        """Whether the present slide is on screen, with this tab in front."""
        slide = self.present.slide
        return slide is not None and (slide is self.text_slide or slide.tab is tab)

    def onward(self, direction: int) -> Iterator[tuple[OpenDeck, OpenSlide]]:
        """The slides after this one, or those before it. A chapter leads on to the others."""
        deck = self.present
        rest = deck.slides[deck.place + 1 :] if direction > 0 else deck.slides[: deck.place]
        for slide in rest[::direction]:
            yield deck, slide
        if deck.chapter:
            names = list(course.chapters())[::direction]
            for name in names[names.index(deck.chapter) + 1 :]:
                chapter = self.chapter(name)
                for slide in chapter.slides[::direction]:
                    yield chapter, slide

    def jobs_ahead(self) -> list[Job]:
        if self.ahead is None or self.ahead.tab is None:
            return []
        return self.ahead.tab.jobs()

    def drafts(self) -> dict[str, Draft]:
        """By the name of each one's file, with the present deck last."""
        return {deck.name: deck.draft(own=deck is self.own) for deck in self.all()}
