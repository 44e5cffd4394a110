"""python -m tests.benchmarks [SECTION ...] prints Markdown tables; with no names, all of them."""

import os
import sys

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from tests.benchmarks import app, contexts, decks, learners, peers, picker, sizes, targets
from tests.benchmarks.targets import on_one_core

SECTIONS = {
    "core": on_one_core(targets.rows),
    "jobs": targets.parallel_rows,
    "app": app.rows,
    "link": app.link_rows,
    "dialogs": app.dialog_rows,
    "lessons": app.lesson_rows,
    "decks": decks.rows,
    "picker": picker.rows,
    "pymab": on_one_core(peers.pymab_rows),
    "contexts": on_one_core(contexts.rows),
    "pymab-contexts": on_one_core(contexts.pymab_rows),
    "quantecon": on_one_core(peers.quantecon_rows),
    "river": on_one_core(learners.river_rows),
    "worlds": on_one_core(learners.world_rows),
    "rlberry": on_one_core(learners.rlberry_rows),
    "agents": on_one_core(sizes.agent_rows),
    "pac": on_one_core(sizes.pac_rows),
    "mdp": on_one_core(sizes.mdp_rows),
}

for name in sys.argv[1:] or SECTIONS:
    if name not in SECTIONS:
        sys.exit(f"no section {name}; choose from {', '.join(SECTIONS)}")
    print(f"\n## {name}\n")
    try:
        for number, row in enumerate(SECTIONS[name]()):
            print("|", " | ".join(row), "|", flush=True)
            if not number:
                print("|---" * len(row) + "|")
    except ModuleNotFoundError as error:
        print(f"Skipped: install {error.name}.")
