"""What is open: a tab for each kind of experiment, the one in front, and the decks."""

from bandit_tui.decks.model import Slide
from bandit_tui.errors import InputError
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.ui.keeper import Keeper
from bandit_tui.ui.open_decks import OpenDeck, OpenDecks, OpenSlide
from bandit_tui.ui.slide_words import notice
from bandit_tui.ui.tab import Tab
from bandit_tui.views.catalog import view_for
from bandit_tui.views.view import ViewContext
from bandit_tui.work.session import Session


class Workspace:
    def __init__(self, experiment: Experiment, session: Session) -> None:
        self.session = session
        # Without one, nothing is kept for next time.
        self.keeper: Keeper | None = None
        self.tabs: dict[str, Tab] = {}
        first = Tab(experiment)
        self.decks = OpenDecks(first)
        self.show(first)

    @property
    def tab(self) -> Tab:
        """The one in front."""
        return self._tab

    @property
    def experiments(self) -> list[Experiment]:
        """Every tab's, with the one in front last."""
        return [tab.captured() for tab in sorted(self.tabs.values(), key=lambda t: t is self.tab)]

    def show(self, tab: Tab) -> None:
        """Bring a tab to the front, as the tab of its kind."""
        self._tab = self.tabs[tab.experiment.kind.name] = tab
        self.decks.text_slide = None

    def return_to(self, tab: Tab) -> None:
        """Show a tab, and move to its slide."""
        self.show(tab)
        self.decks.follow(tab)

    def show_slide(self, deck: OpenDeck, slide: OpenSlide, built: Slide | None = None) -> None:
        place = deck.slides.index(slide)
        slide.build(built or deck.built(slide))
        if not slide.plays:
            raise InputError(f"Slide {place + 1} is broken: {slide.kept.error}")
        self.decks.bring_forward(deck)
        deck.place = place
        if slide.tab:
            self.show(slide.tab)
        else:
            self.decks.text_slide = slide

    def show_again(self, deck: OpenDeck, was_shown: bool) -> None:
        """After a deck has changed under the screen, whose slide may be gone or of another kind."""
        slide, decks = deck.slide, self.decks
        decks.ahead = None
        if was_shown and deck is decks.present and slide and slide.plays:
            just_added = decks.just_added
            self.show_slide(deck, slide)
            decks.just_added = just_added
        self.tabs = {tab.experiment.kind.name: tab for tab in [*self.tabs.values(), self.tab]}

    def sync(self) -> None:
        """Compute what this tab shows, and keep what the others have."""
        notice(self.tab)
        others = [job for tab in self.tabs.values() if tab is not self.tab for job in tab.jobs()]
        self.session.want(self.tab.jobs(), hold=others, ahead=self.decks.jobs_ahead())
        if self.keeper:
            self.keeper.keep_tabs(self.experiments)
            self.keeper.keep_decks(self.decks.drafts())

    def edit(self, experiment: Experiment, tab: Tab | None = None) -> None:
        """Change the experiment of a tab, by default the one in front."""
        tab = tab or self.tab
        if experiment != tab.experiment:
            tab.mark()
            self._put(tab, experiment)
            self.keep_draft(tab)
        tab.selected = min(tab.selected, len(experiment.entries) - 1)

    def undo(self) -> None:
        tab = self.tab
        step = tab.document.history.pop()
        if step.draft == tab.document.draft:
            self._put(tab, step.experiment)
            if step.experiment != step.opened:
                self.keep_draft(tab)
        else:
            tab.start_on(step.experiment)
        tab.selected = step.selected
        tab.document.opened, tab.document.draft = step.opened, step.draft

    def take_data(self, fresh: Experiment) -> None:
        """The experiment in front, with its file read again. That is not an edit to undo."""
        tab = self.tab
        if tab.document.opened == tab.experiment:
            tab.document.opened = fresh
        self._put(tab, fresh)
        self.sync()

    def keep_draft(self, tab: Tab) -> None:
        if self.keeper:
            self.keeper.keep_draft(tab.document.draft, tab.experiment)

    def _put(self, tab: Tab, experiment: Experiment) -> None:
        context = ViewContext(
            tab.experiment, self.session.outcomes, tab.playback.position, tab.selected
        )
        # A tab at the back may hold an experiment that it has never shown or computed.
        computed = all(point.job in context.outcomes for point in tab.experiment.points)
        if computed and view_for(experiment) is view_for(tab.experiment):
            tab.view.edited(context, experiment)
            if tab.parked:
                tab.parked[0].edited(context, experiment)
        tab.put(experiment)

    def open(self, experiment: Experiment, opened: Experiment | None = None) -> None:
        """Play an experiment on the tab of its kind. Undo brings back what was there.

        `opened` is what it was edited from, if anything.
        """
        tab = self.tabs.get(experiment.kind.name)
        if tab and opened is not tab.document.opened and self.decks.holder(tab):
            # The slide keeps its own tab, as it is.
            tab = tab.forked()
        if tab:
            tab.mark()
            tab.start_on(experiment)
        self.show(tab or Tab(experiment))
        self.tab.document.opened = opened or experiment
