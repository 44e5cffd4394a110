"""The order in which background work is taken in."""

from concurrent.futures import Future

from bandit_tui.ui.data_files import FileReading
from bandit_tui.ui.tasks import Pending, Tasks


def task(name, urgent=False, done=True):
    future = Future()
    if done:
        future.set_result(None)
    return Pending(name, future, lambda: None, urgent)


def ended(tasks):
    return [task.name for task in tasks.ended()]


def test_only_urgent_tasks_end_during_a_slow_command():
    tasks, command = Tasks(), task("command", urgent=True, done=False)
    tasks.add(task("files"))
    tasks.wait_for(command, "Opening", FileReading())
    tasks.add(task("verdicts", urgent=True))
    assert ended(tasks) == ["verdicts"] and "files" in tasks
    command.future.set_result(None)
    assert ended(tasks) == ["command", "files"]
    assert not tasks.pending and not tasks.wait


def test_a_command_that_is_given_up_never_ends():
    tasks, command, reading = Tasks(), task("command", urgent=True, done=False), FileReading()
    tasks.wait_for(command, "Opening", reading)
    tasks.give_up()
    command.future.set_result(None)
    assert ended(tasks) == [] and reading.given_up and not tasks.wait
