"""For each agent and arm: its share of the pulls, and the bias of its final sample mean."""

import math

from bandit_tui.experiments.compare.arm_results import ArmResults
from bandit_tui.experiments.stats import two_errors
from bandit_tui.present.numbers import count, fixed, places
from bandit_tui.present.terms import terms_for
from bandit_tui.render.terminal.clicks import RunAction
from bandit_tui.render.terminal.table import table
from bandit_tui.render.terminal.text import Line, Span, frame, window, wrap
from bandit_tui.render.terminal.themes import ink
from bandit_tui.views.compare.stepped import BanditContext, VisibleBanditAgent

_MOST_BAR = 40
_PRINTED_ARMS = 10


def arms_chart(context: BanditContext, width: int, height: int) -> list[Line]:
    """As of the last step, wherever the playhead is."""
    items, inner = context.visible(), max(1, width - 4)
    legend = _legend(items, inner) if height >= 9 else []
    room = max(1, height - 3 - len(legend))
    # A few arms of every agent if they fit, and otherwise the agents around the selected one.
    arms = min(context.experiment.problem.size, max(room // max(1, len(items)), min(room, 3)))
    cursor = next((index for index, item in enumerate(items) if item.selected), 0)
    shown = [items[index] for index in window(len(items), room // arms, cursor)]
    lines = _table(context, shown, arms, inner, spaced=len(shown) * (arms + 1) <= room)
    lines += [[]] * (height - 2 - len(legend) - len(lines)) + legend
    title = [Span("Pulls and bias", "bold", RunAction("metric"))]
    note = [Span(_scope(context, arms), "muted")]
    return frame([[Span(" "), *line] for line in lines], width, height, title, note)


def printed_arms(context: BanditContext, width: int) -> list[Line]:
    """The same figures, for `run`."""
    items, arms = context.visible(), min(context.experiment.problem.size, _PRINTED_ARMS)
    title = [Span("Pulls and bias", "bold"), Span(f" {_scope(context, arms)}", "muted")]
    lines = [title, *_table(context, items, arms, width - 2), *_legend(items, width - 2)]
    return [[], *([Span(" "), *line] for line in lines)]


def _scope(context: BanditContext, arms: int) -> str:
    size, steps = context.experiment.problem.size, context.experiment.kind.steps
    after = f"after {count(steps, 'step')}"
    return after if arms == size else f"at the end; top {arms} of {size:,} arms"


def _results(item: VisibleBanditAgent) -> ArmResults | None:
    return item.record.endings.arms if item.record and item.record.endings else None


def _legend(items: list[VisibleBanditAgent], width: int) -> list[Line]:
    results = next((found for item in items if (found := _results(item))), None)
    if results is None:
        return []
    true_mean = terms_for(items[0].point.job.problem).true_mean
    words = f"Bias is an arm's sample mean less its {true_mean}."
    if any(two_errors(0, float(se)) > 0 for se in results.bias_se):
        words += " ± is two standard errors."
    if not results.steady:
        words = "The true means move, so no bias is given."
    if items[0].point.job.problem.context_size:
        words = "The true means change with the context, so no bias is given."
    if results.ranked:
        words += " Each run ranks its own arms."
    return wrap(words, width, "muted")


def _table(
    context: BanditContext,
    items: list[VisibleBanditAgent],
    arms: int,
    width: int,
    spaced: bool = False,
) -> list[Line]:
    titles = ("agent", "arm", "mean pulls", "", "bias", "")
    rows = [[[Span(title, "muted")] for title in titles]]
    decimals = _decimals(items)
    for item in items:
        if spaced and item is not items[0]:
            rows.append([[] for _ in titles])
        results = _results(item)
        if results is None:
            rows.append([item.name(), item.waiting(), [], [], [], []])
            continue
        names, pulls = results.names(context.experiment.problem), results.pulls.mean
        listed = results.most_pulled(arms)
        for arm in listed:
            share = pulls[arm] / pulls.sum()
            bar = "▆" * round(share * min(_MOST_BAR, max(8, width - 72)))
            rows.append(
                [
                    item.name() if arm == listed[0] else [],
                    [Span(names[arm])],
                    [Span(f"{pulls[arm]:,.0f}" if pulls[arm] >= 100 else f"{pulls[arm]:.1f}")],
                    [Span(bar, ink(item.slot))],
                    *_bias(results, arm, decimals),
                ]
            )
    return table(rows, width, "<<><><", shed=(3, 5))


def _decimals(items: list[VisibleBanditAgent]) -> int:
    """Enough to show two digits of a typical ±."""
    found = [results for item in items if (results := _results(item))]
    each = (two_errors(0, float(se)) for results in found for se in results.bias_se)
    errors = sorted(error for error in each if error > 0)
    return places(errors[len(errors) // 2], 2) if errors else 3


def _bias(results: ArmResults, arm: int, decimals: int) -> list[Line]:
    """The bias and its two standard errors."""
    bias = float(results.bias[arm])
    if math.isnan(bias):
        return [[Span("–", "muted")], []]
    figure = [Span(fixed(bias, decimals))]
    error = two_errors(bias, float(results.bias_se[arm]))
    return [figure, [Span(f"± {fixed(error, decimals)}", "muted")] if error > 0 else []]
