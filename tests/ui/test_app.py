"""The running app under Textual's Pilot: keys, clicks, the wheel, dragging and slow work."""

import asyncio
import threading
from contextlib import asynccontextmanager

import pytest
from textual import events

from bandit_tui.experiments.experiment import Experiment
from bandit_tui.ui.app import BanditApp
from tests.helpers import app_state, screen_strips


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app, self.state = pilot, pilot.app, pilot.app.state

    @property
    def rows(self):
        return [strip.text for strip in screen_strips(self.app)]

    async def until(self, condition):
        async with asyncio.timeout(20):
            await self.pilot.pause(0.01)
            while not condition():
                await self.pilot.pause(0.01)

    async def settle(self):
        await self.until(lambda: not self.state.tasks.pending and not self.app.inbox.waiting)

    async def find(self, text, beside=""):
        def places():
            rows = enumerate(self.rows)
            return [(row.index(text), y) for y, row in rows if text in row and beside in row]

        await self.settle()
        await self.until(places)
        return places()[0]

    async def click(self, text, beside=""):
        await self.pilot.click(offset=await self.find(text, beside))
        await self.settle()

    def type_ahead(self, *keys):
        for key in keys:
            self.app.post_message(events.Key(key, None))

    async def mouse(self, kind, x, y):
        self.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
        await self.settle()


@asynccontextmanager
async def running(options="--runs 20 --steps 50"):
    async with BanditApp(app_state(options)).run_test(size=(120, 36)) as pilot:
        await pilot.press("G")
        yield Driver(pilot)


async def test_keys_typed_ahead_land_where_they_should():
    async with running() as app:
        app.type_ahead(*"aquit", "ctrl+u", *"grad", "enter", "enter", *"0.4", "enter", *"3G1kxo")
        app.type_ahead(*"ucb", "enter", "u")
        await app.settle()
        experiment = app.state.tab.experiment
        assert experiment.labels[-1] == "gradient 0.4" and app.state.workspace.tabs.keys() == {
            "compare",
            "pac",
        }
        assert [entry.hidden for entry in experiment.entries] == [False, False, True, False]


async def test_clicks():
    async with running() as app:
        await app.click("›", " runs ")
        await app.click("ε-greedy 0.01")
        await app.click("0.01", " epsilon ")
        app.app.post_message(events.Paste("0.3\n"))
        await app.pilot.press("enter")
        await app.click("+ add agent")
        await app.click("gradient")
        await app.click("●", "● greedy  ")
        experiment = app.state.tab.experiment
        assert experiment.labels[1] == "ε-greedy 0.3" and experiment.kind.runs == 50
        assert experiment.entries[0].hidden and experiment.entries[3].agent.name == "gradient"
        await app.click("Average reward")
        await app.find("Total regret")
        await app.click("? help")
        await app.find("Previous pane")
        await app.mouse(events.MouseDown, 0, 0)
        await app.click("2 Sweep")
        assert app.state.dialog is None and app.state.tab.experiment.kind.name == "sweep"


async def test_the_wheel_and_dragging():
    async with running() as app:
        await app.mouse(events.MouseScrollDown, *await app.find("+ add agent"))
        assert app.state.tab.selected == 1
        await app.mouse(events.MouseScrollDown, *await app.find(" steps "))
        assert app.state.tab.field.spec.name == "runs"
        x, y = await app.find("━")
        playback = app.state.tab.playback
        await app.mouse(events.MouseDown, x, y)
        assert playback.position == 0
        # The drag goes on though the mouse strays from the track.
        await app.mouse(events.MouseMove, x + 50, y - 5)
        assert playback.position == pytest.approx(0.5, abs=0.02)
        await app.mouse(events.MouseUp, x + 50, y - 5)
        await app.mouse(events.MouseMove, x, y)
        assert playback.position > 0
        await app.pilot.press("a")
        await app.mouse(events.MouseScrollDown, 60, 18)
        await app.find(" 2 of ")


async def test_a_click_on_an_agent_that_is_gone_does_nothing():
    async with running() as app:
        await app.pilot.press("up")
        cross = await app.find("×", "ε-greedy 0.1 ")
        app.app.pace.congested = lambda: True
        await app.pilot.press("d")
        await app.settle()
        await app.mouse(events.MouseDown, *cross)
        assert len(app.state.tab.experiment.entries) == 2


@pytest.fixture
def slow_building(monkeypatch):
    """Experiments are held up while `gate` is shut, and note the thread that builds them."""
    gate, threads, check = threading.Event(), [], Experiment.__post_init__

    def held(experiment):
        threads.append(threading.current_thread())
        assert gate.wait(20)
        check(experiment)

    gate.set()
    monkeypatch.setattr(Experiment, "__post_init__", held)
    return gate, threads


async def test_held_keys_merge_and_playback_keys_do_not_wait(slow_building):
    gate, threads = slow_building
    async with running() as app:
        gate.clear()
        app.type_ahead(*["right"] * 9, "left")
        await app.until(lambda: "Preparing the experiment" in "".join(app.rows))
        app.type_ahead("]")
        await app.until(lambda: " 2x" in app.rows[-2])
        gate.set()
        await app.settle()
        assert app.state.tab.entry.agent.initial == 4 and len(app.state.tab.document.history) == 3
        threads.clear()
        app.type_ahead(*"xuRdsc34no", "enter", "a", "enter")
        await app.settle()
        assert len(threads) > 8 and threading.current_thread() not in threads


async def test_escape_gives_up_slow_work(slow_building):
    gate, _ = slow_building
    async with running() as app:
        gate.clear()
        app.type_ahead("right", "right")
        await app.until(lambda: app.state.tasks.doing)
        app.type_ahead("escape")
        await app.find("Given up")
        gate.set()
        await app.settle()
        assert not app.state.tab.document.history
