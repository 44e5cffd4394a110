import asyncio
import atexit
import math
from functools import cache, partial

import numpy as np
from textual import events

from bandit_tui.arrays import stream
from bandit_tui.bandits.rewards import Bounded
from bandit_tui.cli import arguments
from bandit_tui.cli.opening import opening
from bandit_tui.experiments.changes import is_set, place_of
from bandit_tui.params import show
from bandit_tui.render.terminal.chart import Look
from bandit_tui.render.terminal.clicks import RunAction
from bandit_tui.ui.app import BanditApp
from bandit_tui.ui.commands.editing import click_field
from bandit_tui.ui.deck_files import look_at_files
from bandit_tui.ui.keeper import Keeper
from bandit_tui.ui.launch import starting_state
from bandit_tui.ui.tab import PaneId
from bandit_tui.work.pools import Pool
from bandit_tui.work.runner import finish
from bandit_tui.work.session import Session


def experiment(options):
    """The experiment that a command line describes."""
    return arguments.experiment(arguments.parse(options.split(), "run"))


def result(options, pool=None):
    spec = experiment(options)
    return finish(spec, pool or Pool()).results.to_json()


def agents(options):
    return result(options)["agents"]


def agrees(estimate, mean, se=0.0):
    """Within four combined standard errors."""
    return abs(estimate["mean"] - mean) <= 4 * math.hypot(estimate["se"], se)


def taught(agent, pulls, arms, runs=1, rewards=Bounded()):  # noqa: B008
    """An agent's memory after the given (arm, reward) pulls, ready for the next step."""
    rng = stream(0)
    m = agent.memory_type(arms, runs, 1000, rewards, rng)
    agent.start(m)
    for m.t, (arm, reward) in enumerate(pulls, 1):
        m.coin, m.dice = rng.random((2, runs))
        m.arm, m.cell = np.full(runs, arm), arm * runs + np.arange(runs)
        agent.learn(m, np.full(runs, float(reward)))
    m.t += 1
    m.coin, m.dice = rng.random((2, runs))
    return m


def app_state(options, pool=None):
    parsed = arguments.parse(options.split(), "")
    start, source = opening(parsed)
    return starting_state(start, source, Session(pool or Pool(), 0.05), Look(), parsed.plugin)


def screen_strips(app):
    return app.screen._compositor.render_strips()


class StillApp(BanditApp):
    """The real app with its clock stopped: it plays, computes and draws only when told to."""

    def start_clock(self, loop):
        pass

    def frame_in(self, delay):
        pass


@cache
def _shared_app():
    """One headless app serves every User in turn, since starting one takes a while."""
    runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
    running = StillApp(app_state("-a ucb --runs 1 --steps 1")).run_test(size=(120, 36))
    pilot = runner.run(running.__aenter__())
    atexit.register(lambda: runner.run(running.__aexit__(None, None, None)))
    return runner, pilot


class User:
    """Drives the real app and reads its screen, with no terminal in between."""

    def __init__(self, options="--runs 50 --steps 100", size=(120, 36), pool=None, keep=False):
        self.state = app_state(options, pool)
        self._runner, self._pilot = _shared_app()
        self.app = self._pilot.app
        if keep:
            self.state.workspace.keeper = Keeper()
            self.state.workspace.sync()
        self.size = size
        self.settle()

    def _run(self, step):
        async def in_turn():
            self.app.state = self.state
            await self.app.work_through_inbox()
            await step()

        self._runner.run(in_turn())
        if self.app._exception:
            _shared_app.cache_clear()
            raise self.app._exception

    async def _finish_commands(self):
        while self.state.tasks.pending:
            await asyncio.sleep(0.0005)
            self.state.collect()
            await self.app.work_through_inbox()

    async def _flush(self):
        await self._pilot._wait_for_screen()
        await self.app.work_through_inbox()
        await self._finish_commands()

    async def _draw(self):
        app, screen = self.app, self.app.screen
        if app.size != self.size:
            await self._pilot.resize_terminal(*self.size)
            app._check_resize()
        before = None
        # Drawing can move the widgets, which must then be drawn at their new sizes.
        for _ in range(8):
            app.draw()
            await self._flush()
            await self._pilot._wait_for_screen()
            screen._on_timer_update()
            places = [(w, w.region) for w in screen._compositor.visible_widgets]
            now = places, self.state.claims(self.size[0])
            if now == before and not screen._callbacks:
                break
            before = now

    def settle(self):
        self._run(self._finish_commands)
        while self.state.session.busy:
            self.state.session.pump(0.05)
        if self.state.workspace.keeper:
            self.state.workspace.keeper.flush()
        return self

    def send(self, *inputs):
        """Keys, pastes or commands, without waiting for the runs that they start."""

        async def take():
            for item in inputs:
                await self.app.take(item)
                await self._finish_commands()

        self._run(take)
        return self

    def press(self, *keys):
        return self.send(*keys).settle()

    def type(self, text):
        return self.press(*text, "enter")

    def mouse(self, kind, x, y):
        """A mouse event at a cell of the screen as it was last drawn."""

        async def post():
            self.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
            await self._flush()
            await self._flush()

        self._run(post)
        return self

    def click(self, x, y):
        return self.mouse(events.MouseDown, x, y).mouse(events.MouseUp, x, y)

    def field(self, key, action="type"):
        """Run an action on the first field of that name: the agent's, a setting, the problem's."""
        tab, panes = self.state.tab, (PaneId.AGENT, PaneId.SETTINGS, PaneId.PROBLEM)
        pane = next(p for p in panes if key in [field.spec.name for field in tab.form(p)[0]])
        return self.send(partial(click_field, pane=pane, key=key, click=RunAction(action)))

    def set(self, key, text):
        return self.field(key).press("ctrl+u").type(text)

    def check_files(self):
        """Returns whether the app found anything to say."""
        hint = self.state.hint
        look_at_files(self.state)
        self.state.check_files()
        return self.settle().state.hint is not hint

    @property
    def strips(self):
        self._run(self._draw)
        return screen_strips(self.app)

    @property
    def lines(self):
        """The spans of the results."""
        self._run(self._draw)
        return self.app.query_one("ResultView").lines

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.strips)

    @property
    def experiment(self):
        return self.state.tab.experiment

    def _select(self, number):
        while self.state.tab.pane != PaneId.AGENTS:
            self.press("tab")
        while self.state.tab.selected != number - 1:
            self.press("down")

    def _mark(self, pane, key):
        tab = self.state.tab
        while tab.pane != pane:
            self.press("tab")
        for _ in tab.form(pane)[0]:
            if tab.field.spec.name == key:
                return
            self.press("down")
        raise AssertionError(f"the form has no field {key}")

    def follow_try_line(self):
        """Play the slide, do by keys what its [try] table asks, and play to the end again."""
        steps = self.experiment.plan.steps
        assert steps, "the slide has no [try] table"
        self.press("G")
        for step in steps:
            if step.action:
                self.press(*self.state.keys[step.action][:1] * step.times)
            elif step.select:
                self._select(step.select)
            else:
                owner, key = place_of(step)
                if step.agent:
                    self._select(step.agent)
                panes = {"settings": PaneId.SETTINGS, "problem": PaneId.PROBLEM}
                self._mark(panes.get(owner, PaneId.AGENT), key)
                # Enter alone turns a switch.
                typed = [] if isinstance(step.to, bool) else ["ctrl+u", *show(step.to), "enter"]
                self.send("enter", *typed)
                assert is_set(step, self.experiment), self.state.dialog_error or self.state.hint
        return self.press("G")
