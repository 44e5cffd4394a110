"""Writes a whole deck's results as one file."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from bandit_tui.decks.model import Deck
from bandit_tui.errors import InputError
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.report import Fields, Row
from bandit_tui.experiments.serialize import FORMAT
from bandit_tui.files import exports
from bandit_tui.files.disk import write_bytes
from bandit_tui.files.exports import Exported, rows_as_csv
from bandit_tui.present.showing import Played


def inputs(deck: Deck, plugins: Iterable[Path]) -> dict[Path, str]:
    """The files that a deck's run reads, each with what it is."""
    found = {path.absolute(): "a plugin" for path in plugins}
    found |= {stamp.path.absolute(): "the deck's own file" for stamp in deck.stamps}
    return found | deck.inputs()


def form_of(path: Path) -> str:
    if path.suffix.lower() in (".png", ".svg"):
        raise InputError(
            f"{path}: a {path.suffix} file holds one figure, and a deck has one for each slide; "
            "write a .pdf, or run one slide"
        )
    return exports.form_of(path)


def check_no_answers(option: str, paths: Iterable[Path], slides: Iterable[Experiment]) -> None:
    """Refuse to make a students' copy that would be no different."""
    if not any(path.suffix.lower() == ".pdf" for path in paths):
        raise InputError(f"{option} changes only the handout; write a .pdf file")
    if not any(experiment.notes.question for experiment in slides):
        raise InputError(f"{option} would leave nothing out, since no slide has a question")


def to_json(
    slides: Sequence[Played], path: Path | None = None, began_in: Path | None = None
) -> Fields:
    """With `path`, as it should stand in that file."""
    each: list[Fields] = []
    for slide in slides:
        if slide.text is not None:
            each.append({"title": slide.title, "text": slide.text})
        elif slide.results is None:
            each.append({"source": slide.source, "error": slide.error})
        elif path:
            each.append(exports.fields_for(slide.results, path, began_in))
        else:
            each.append(slide.results.to_json())
    return {"format": FORMAT, "slides": each}


def _rows(slides: Sequence[Played]) -> list[Row]:
    rows: list[Row] = []
    for number, slide in enumerate(slides, 1):
        if slide.text is not None:
            continue
        own: Iterable[Row] = slide.results.csv_rows() if slide.results else [{"error": slide.error}]
        rows += [{"slide": number, "title": slide.title, **row} for row in own]
    return rows


def export(
    title: str,
    slides: Sequence[Played],
    path: Path,
    began_in: Path | None = None,
    answers: bool = True,
) -> str:
    """Returns a warning, if there is one."""
    form, boxes = form_of(path), ""
    if form == "json":
        data = f"{exports.to_json(to_json(slides, path, began_in))}\n".encode()
    elif form == "csv":
        if not (rows := _rows(slides)):
            raise InputError(f"{path}: text slides have no rows; write a .pdf or a .json file")
        data = rows_as_csv(rows)
    else:
        from bandit_tui.decks.handout import handout

        data, boxes = handout(title, slides, answers)
    write_bytes(path, data)
    return exports.boxes_warning(path, boxes)


def try_export(title: str, slides: Sequence[Played], path: Path, answers: bool) -> Exported:
    try:
        return Exported(warning=export(title, slides, path, answers=answers))
    except InputError as error:
        return Exported(error=str(error))
