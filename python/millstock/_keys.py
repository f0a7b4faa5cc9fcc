"""Objects as the text and the inputs of a job. The library alone knows what the keys mean, and checks them."""

import dataclasses
import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _core
from ._arguments import to_control
from ._errors import Error, InputError
from ._machine import Body, Controller, Fixture
from ._mesh import Mesh
from ._program import Program, Source, is_text, sources_of, to_moves
from ._setup import Blank, Box, Cylinder, fields_of, is_mesh_file
from ._stock import Stock

TABLES = {"tools": "tool", "fixtures": "fixture", "bodies": "body", "setups": "setup", "operations": "operation"}
"""Lists, whose keys in a job file are singular."""


def to_toml(value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, int | float):
        return json.dumps(value).replace("Infinity", "inf").lower()
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{to_toml(str(key))} = {to_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, Iterable):
        return "[" + ", ".join(map(to_toml, value)) + "]"
    raise TypeError(f"a job cannot hold {value!r}")


def as_list(one_or_more: object) -> list[Any]:
    several = isinstance(one_or_more, Iterable) and not isinstance(one_or_more, str | bytes | np.ndarray)
    return list(one_or_more) if several else [one_or_more]  # type: ignore[call-overload]


def as_fixtures(fixtures: object) -> list[Fixture]:
    if isinstance(fixtures, Mapping):
        return [Fixture(shape, name) for name, shape in fixtures.items()]
    return [each if isinstance(each, Fixture) else Fixture(each) for each in as_list(fixtures)]


def parse_job(text: str, name: str, inputs: Mapping[str, object]) -> _core.Job:
    def raw(content: Any) -> object:  # noqa: ANN401
        if isinstance(content, Mesh | Stock):
            return content._handle
        if isinstance(content, str):
            return content.encode(errors="surrogateescape")
        return content if isinstance(content, bytes) else np.ascontiguousarray(to_moves(content))

    if any("\0" in each for each in (text, name, *inputs)):
        raise InputError("a job's text and its names cannot have a null character")
    words = text.encode(errors="surrogatepass")
    return _core.Job.parse(words, name, [(key, raw(content)) for key, content in inputs.items()], to_control({}))


class Keys:
    """Gathers a job's inputs while it turns objects into tables."""

    def __init__(self) -> None:
        self.inputs: dict[str, object] = {}

    def job(self, name: str, fields: Mapping[str, Any]) -> _core.Job:
        """Each table gets a line of its own, so that an error's line tells the argument to blame."""
        lines: list[tuple[str, str]] = []
        plurals = {key: plural for plural, key in TABLES.items()}
        for key, value in self.table(fields).items():
            if key in plurals:
                rows = [(f"{plurals[key]}[{i}]: ", to_toml(row) + ",") for i, row in enumerate(value)]
                lines += [("", f"{key} = ["), *rows, ("", "]")]
            else:
                lines.append((f"{key}: " if isinstance(value, dict) else "", f"{key} = {to_toml(value)}"))
        try:
            return parse_job("\n".join(text for _, text in lines), name, self.inputs)
        except Error as error:
            if error.file != name or error.line is None:
                raise
            cause = str(error).removeprefix(f"{name}:{error.line}: ")
            raise type(error)(f"{name}: {lines[error.line - 1][0]}{cause}", name) from None

    def table(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        table: dict[str, Any] = {}
        for name, value in fields.items():
            if value is None:
                continue
            if name in TABLES:
                if rows := as_fixtures(value) if name == "fixtures" else as_list(value):
                    table[TABLES[name]] = [self.value(row) for row in rows]
            elif name == "program":
                paths = [path for program in as_list(value) for path in self.programs(program)]
                table[name] = paths[0] if len(paths) == 1 else paths
            else:
                table[name] = self.value(value)
        return table

    def value(self, value: object) -> object:
        match value:
            case Source():
                return self.attach(value.name, value.content)
            case Mesh() | Stock():
                return self.attach(self.new_name(type(value).__name__.lower()), value)
            case Fixture() | Body():
                fields = fields_of(value)
                shape = fields.pop("shape")
                return self.table(fields) | self.solid(shape.mesh() if isinstance(shape, Stock) else shape)
            case Controller():
                places = as_list(value.subprograms or ())
                for source in places:
                    self.value(source)
                folders = [place for place in places if not isinstance(place, Source)]
                return self.table(fields_of(value) | {"subprograms": folders or None})
            case list() | tuple():
                return [self.value(item) for item in value]
        return self.table(fields_of(value)) if dataclasses.is_dataclass(value) else value

    def solid(self, shape: Blank) -> dict[str, Any]:
        match shape:
            case Box():
                return {"box": [shape.low, shape.high]}
            case Cylinder():
                return {"cylinder": {"from": shape.start, "to": shape.end, "diameter": shape.diameter}}
            case Mesh() | Stock():
                return {"mesh" if isinstance(shape, Mesh) else "saved": self.value(shape)}
            case str() | os.PathLike():
                return {"mesh" if is_mesh_file(shape) else "saved": shape}
        raise TypeError(f"a solid is a Box, a Cylinder, a Mesh, a Stock or a path, not {type(shape).__name__}")

    def programs(self, program: object) -> list[object]:
        if isinstance(program, Program):
            return [self.attach(self.new_name(each.name), each.content) for each in sources_of(program)]
        if isinstance(program, np.ndarray) or is_text(program):
            return [self.attach(self.new_name("program" if is_text(program) else "moves"), program)]
        return [self.value(program)]

    def new_name(self, stem: str) -> str:
        name, count = stem, 1
        while name in self.inputs:
            count += 1
            name = f"{stem} {count}"
        return name

    def attach(self, name: str, content: object) -> str:
        held = self.inputs.setdefault(name, content)
        if held is not content and not (isinstance(held, str | bytes) and held == content):
            raise InputError(f"two different inputs are named {name!r}")
        return name
