"""Anything with a name and parameters: agents, problems, and the kinds of experiment."""

import copy
import inspect
import re
from abc import ABC
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import Any, ClassVar, Literal, Self, dataclass_transform
from weakref import WeakSet

from bandit_tui.errors import USER_MODULES, InputError, at, is_ours, unknown
from bandit_tui.names import check_names
from bandit_tui.params import Param, glimpse, param

# By role and name, since an agent and a problem may share a name.
REGISTRY: dict[tuple[str, str], type["Component"]] = {}
# How the name of a module loaded with --plugin begins.
PLUGIN_PREFIX = "bandit_tui_plugin_"
# Users' classes that were given no name.
_UNREGISTERED: WeakSet[type["Component"]] = WeakSet()


def plain(value: Any) -> Any:
    """A parameter's value in the lists and dicts that TOML and JSON hold."""
    if hasattr(value, "_asdict"):
        return {key: plain(item) for key, item in value._asdict().items()}
    return [plain(item) for item in value] if isinstance(value, tuple) else value


def normal_key(key: object) -> str:
    return str(key).strip().lower().replace("-", "_").replace(" ", "_")


def normal_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    """`table` with `Try-Each` and the like spelt `try_each`."""
    spelt: dict[str, Any] = {}
    for key, value in table.items():
        name = normal_key(key)
        if name in spelt:
            raise InputError(f"{name} is given twice; keep one")
        spelt[name] = value
    return spelt


def _declared(cls: type["Component"]) -> dict[str, Param]:
    """A new class's own parameters, and then those it inherits, with any new defaults."""
    hints = inspect.get_annotations(cls, eval_str=True)
    params = {
        key: value.typed(key, hints.get(key, float))
        for key, value in vars(cls).items()
        if isinstance(value, Param)
    }
    parents = [base for base in cls.__bases__ if issubclass(base, Component)]
    for parent in parents:
        for key, spec in parent.params.items():
            params.setdefault(key, spec)
    # A plain value under a parameter's name, here or in a mixin, is its new default.
    for key, spec in params.items():
        value = inspect.getattr_static(cls, key)
        if not isinstance(value, Param | property):
            with at(f"the default in {cls.__name__}"):
                params[key] = replace(spec, default=spec.read(plain(value)))
    return params


def _register(cls: type["Component"], name: str) -> None:
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
        raise InputError(f"write the name {name!r} in lower case, with hyphens")
    taken = REGISTRY.get((cls._role, name))
    # A notebook may define its class again. A plugin is run only once for each loading.
    if taken and (taken.__module__ != cls.__module__ or cls.__module__.startswith(PLUGIN_PREFIX)):
        raise InputError(f"the name '{name}' is taken by {taken.__name__}; choose another")
    REGISTRY[cls._role, name] = cls


def named(name: str) -> list[type["Component"]]:
    """The registered classes of that name, in any role."""
    return [cls for cls in REGISTRY.values() if cls.name == name]


def latest(cls: type["Component"]) -> type["Component"]:
    """The class that has this one's name now, which differs once its plugin is reloaded."""
    return REGISTRY.get((cls._role, cls.name), cls)


def _signature(cls: type, key: str) -> str:
    """A method as its author would start it, such as `pay(self, arm, mean, luck)`."""
    method = inspect.getattr_static(cls, key)
    if not inspect.isfunction(method):
        return key
    return f"{key}({', '.join(inspect.signature(method).parameters)})"


def _mark_namesakes() -> None:
    """Keep a result from an unregistered class `Greedy` from reopening as our `greedy`."""
    for cls in _UNREGISTERED:
        if (cls._role, cls.name.lower().replace("_", "-")) in REGISTRY:
            cls.name = f"{cls.name} (unregistered)"


@dataclass_transform(kw_only_default=True)
class Component(ABC):  # noqa: B024 - its subclasses declare the abstract methods
    """An immutable, checked set of parameters. Subclassing with `name=` registers it.

    It behaves as a frozen dataclass, but generates no code: sixty dataclasses would be a
    tenth of the start-up time.
    """

    name: ClassVar[str] = ""
    params: ClassVar[dict[str, Param]] = {}
    # Its name in labels, and the parameter that labels always show, as in "ε-greedy 0.1".
    short: ClassVar[str] = ""
    headline: ClassVar[str] = ""
    _role: ClassVar[str] = "settings"
    # Names that a plugin's parameters may not have, each with the reason.
    _reserved: ClassVar[Mapping[str, str]] = {}

    def __init_subclass__(cls, name: str = "") -> None:
        super().__init_subclass__()
        params = _declared(cls)
        if not is_ours(cls.__module__):
            USER_MODULES.add(cls.__module__)
            check_names(cls, params, cls._reserved)
        cls.params = params
        # One that is not registered is known by its class's name.
        cls.name = name or cls.__name__
        cls.short = vars(cls).get("short", cls.name)
        if name:
            _register(cls, name)
        elif not is_ours(cls.__module__):
            _UNREGISTERED.add(cls)
        _mark_namesakes()

    def __new__(cls, /, *args: object, **values: object) -> Self:
        if inspect.isabstract(cls):
            missing = " and ".join(_signature(cls, key) for key in sorted(cls.__abstractmethods__))
            raise InputError(f"the class {cls.__name__} must define {missing}")
        return super().__new__(cls)

    def __init__(self, /, **values: object) -> None:
        values = normal_keys(values)
        for key in values:
            if key not in self.params:
                raise unknown("key", key, self.params)
        for key, spec in self.params.items():
            vars(self)[key] = spec.read(values.get(key, spec.default))
        self.validate()

    def validate(self) -> None:  # noqa: B027 - most have nothing to check
        """Check the parameters against each other."""

    def _fill_in(self, key: str, value: object) -> None:
        """For `validate`: set a parameter that was left to follow from the others."""
        vars(self)[key] = value

    def __setattr__(self, key: str, value: object) -> None:
        raise AttributeError(f"{self.name} is immutable; keep what changes in its memory")

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and self.identity() == other.identity()

    def __hash__(self) -> int:
        if "_hash" not in vars(self):
            vars(self)["_hash"] = hash((self.name, self.identity()))
        return int(vars(self)["_hash"])

    def __getstate__(self) -> dict[str, Any]:
        # String hashes differ from one process to the next.
        return {key: value for key, value in vars(self).items() if key != "_hash"}

    def __repr__(self) -> str:
        settings = ", ".join(f"{key}={value!r}" for key, value in self.changed().items())
        return f"{type(self).__name__}({settings})"

    @property
    def is_plugin(self) -> bool:
        """Whether a user wrote it."""
        return not is_ours(type(self).__module__)

    def names(self) -> list[str]:
        """For a problem, what its arms or states are called."""
        return []

    def caveats(self) -> list[str]:
        """What a reader must know before trusting results from it."""
        return []

    def identity(self) -> tuple[object, ...]:
        """All that its results depend on."""
        return tuple(getattr(self, key) for key in self.params)

    def values(self) -> dict[str, Any]:
        """Every parameter that is set, defaults included."""
        values = {key: plain(getattr(self, key)) for key in self.params}
        return {key: value for key, value in values.items() if value is not None}

    def changed(self) -> dict[str, Any]:
        """The parameters that differ from their defaults."""
        values = self.values().items()
        return {key: value for key, value in values if value != plain(self.params[key].default)}

    def matters(self, key: str) -> bool:
        """Whether a parameter has any effect, given the others."""
        when = self.params[key].when
        return when is None or when(self)

    def edit(self, /, **changes: object) -> Self:
        """A copy with these parameters changed."""
        return type(self)(**self.values() | changes)

    def as_label(self, *, omit: tuple[str, ...] = ()) -> str:
        words = [self.short]
        if self.headline and self.headline not in omit:
            words.append(glimpse(getattr(self, self.headline)))
        for key, value in self.changed().items():
            if key == self.headline or key in omit or not self.matters(key):
                continue
            if isinstance(value, bool):
                words.append(key if value else f"no {key}")
            elif self.params[key].choices:
                words.append(value)
            else:
                words.append(f"{key}={glimpse(value)}")
        return " ".join(words)

    @classmethod
    def summary(cls) -> str:
        return (inspect.getdoc(cls) or "").partition("\n")[0]

    @classmethod
    def detail(cls) -> str:
        """The rest of its docstring: the formula and the citation."""
        return " ".join((inspect.getdoc(cls) or "").partition("\n")[2].split())


class FromFile(Component):
    """A problem made from a file. It holds the contents, and is equal to another by them."""

    path: str = param("", help="The file to read")

    def as_label(self, *, omit: tuple[str, ...] = ()) -> str:
        # A path's folders would crowd out the file's name.
        named = self.edit(path=PurePath(self.path).name)
        return Component.as_label(named, omit=omit)

    def attach(self, data: object, digest: str) -> Self:
        """A copy that holds what was read from its path."""
        loaded = copy.copy(self)
        vars(loaded).update(_data=data, _digest=digest)
        return loaded

    @property
    def data(self) -> Any:
        if "_data" not in vars(self):
            raise InputError(
                f"{self.name} needs the path of a file, as in -p {self.name}:path=FILE"
            )
        return vars(self)["_data"]

    @property
    def checksum(self) -> str:
        """The digest of the file's contents, or "" if none are attached."""
        return str(vars(self).get("_digest", ""))

    def identity(self) -> tuple[object, ...]:
        return *super().identity(), self.checksum


class FromCsv(FromFile):
    """A problem made from a CSV file."""

    header: int | None = param(
        None,
        low=0,
        step=1,
        help="The row that names the columns, or 0 for none; left out, it is found",
    )
    separator: str = param(
        "", help="What stands between cells, such as ; or tab; left out, it is found"
    )
    decimal: Literal["auto", "point", "comma"] = param("auto", help="The decimal mark")
