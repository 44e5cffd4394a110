"""Reading and writing whole files, with errors that a user can act on."""

import os
import secrets
import shutil
import stat
import tempfile
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from bandit_tui.errors import InputError


def expand(text: str) -> Path:
    """A typed path, with `~` as the home folder."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path's own raises on "~typo"


def read_bytes(path: Path, megabytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(megabytes * 1_000_000 + 1)
    except FileNotFoundError:
        similar = _similar_name(path)
        fix = f"did you mean '{similar}'?" if similar else "check the path"
        raise InputError(f"{path}: no such file; {fix}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read: {_cause(error)}") from None
    if len(data) > megabytes * 1_000_000:
        raise InputError(f"{path}: the file is past the limit of {megabytes} MB")
    return data


def _similar_name(path: Path) -> str | None:
    """The name in the same folder that was most likely meant."""
    from difflib import get_close_matches

    typed = path.name[:100].lower()
    names = [other.name for other in islice(path.parent.glob("*"), 500)]
    if close := get_close_matches(typed, names, n=1):
        return close[0]
    for name in names:
        if typed in name or (len(name) > 3 and name in typed):
            return name
    return None


def _cause(error: OSError | ValueError) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return str(error)


def check_writable(path: Path) -> None:
    """Refuse now what `write_bytes` would refuse later, as far as that can be known."""
    try:
        try:
            mode = path.stat().st_mode
        except FileNotFoundError:
            mode = None
        if mode is not None and stat.S_ISDIR(mode):
            raise IsADirectoryError("it is a folder")
        if mode is not None and not os.access(path, os.W_OK):
            raise PermissionError("it is read-only")
        if mode is None or stat.S_ISREG(mode):
            tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except (OSError, ValueError) as error:
        raise _not_written(path, error) from None


def _not_written(path: Path, error: OSError | ValueError) -> InputError:
    return InputError(f"{path}: not written: {_cause(error)}; choose another place")


def write_bytes(path: Path, data: bytes) -> None:
    """Write all of `data` or leave `path` as it was."""
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            path.write_bytes(data)  # A pipe or a device cannot be swapped for another.
            return
        target = path.resolve()
        draft = target.with_name(f".bandit-tui-{secrets.token_hex(6)}.tmp")
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.is_file():
                # Swapping would get round a file's being read-only, so ask the system first.
                target.open("ab").close()
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise _not_written(path, error) from None


def check_destination(path: Path, taken: Mapping[Path, str]) -> None:
    """Refuse a path that cannot be written, or that is one of `taken` under any name."""
    check_writable(path)
    for other, what in taken.items():
        if _same_file(path, other):
            raise InputError(f"{path}: this is {what}; choose another name")


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:  # One of them is not there yet.
        return os.path.realpath(one) == os.path.realpath(other)
