"""Describes the public surface. At a release: python -m tests.released.surface > VERSION.json"""

import dataclasses
import inspect
import json
import re
import tempfile
from pathlib import Path

import typer
from pydantic import BaseModel

import tasktalk.api
import tasktalk.protocol
import tasktalk.testing
from tasktalk.app import App
from tasktalk.cli import commands
from tasktalk.mcp.server import TOOLS
from tasktalk.settings import Settings
from tasktalk.web.server import create_api

MANUAL = Path(tasktalk.api.__file__).parents[2] / "docs" / "extending.md"


def facts():
    """Each is a line that must stay true in every later release."""
    return sorted({*_python(), *_routes(), *_commands(), *_settings(), *_mcp()})


def _python():
    documented = set(re.findall(r"\w+", MANUAL.read_text(encoding="utf-8")))
    in_protocol = ["Assistant", "Awaiting", "Event", "Json", "MAX_MESSAGE_CHARS", "Style", "Trace"]
    for module in (tasktalk.api, tasktalk.testing, tasktalk.protocol):
        for name in getattr(module, "__all__", [*in_protocol, "Reply", "Utterance", "Language"]):
            yield (place := f"{module.__name__}.{name}")
            thing = getattr(module, name)
            if inspect.isclass(thing):
                yield from _class(place, thing, documented)
            elif inspect.isfunction(thing):
                yield from _parameters(place, thing)


def _class(place, kind, documented):
    if issubclass(kind, BaseModel):
        yield from (f"{place}.{name}" for name in kind.model_fields)
    elif dataclasses.is_dataclass(kind):
        yield from _parameters(place, kind)
    for name in documented.intersection(dir(kind)).difference(dir(BaseModel), dir(Exception)):
        if not name.startswith("_"):
            yield f"{place}.{name}"
            if inspect.isfunction(method := getattr(kind, name, None)):
                yield from _parameters(f"{place}.{name}", method)


def _parameters(place, function):
    for at, one in enumerate(inspect.signature(function).parameters.values()):
        is_positional = one.kind is one.POSITIONAL_OR_KEYWORD
        yield f"{place}({at if is_positional else '*'} {one.name})"


def _routes():
    with tempfile.TemporaryDirectory() as folder:
        app = App(Settings(data_dir=folder, database_url=None))
        schema = create_api(app).openapi()
        app.database.engine.dispose()

    def fields(part):
        named = re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(part))
        models = (schema["components"]["schemas"][name] for name in named)
        return {field for model in models for field in model.get("properties", {})}

    for path, methods in schema["paths"].items():
        for method, route in methods.items():
            yield (place := f"{method.upper()} {path}")
            yield from (f"{place} ?{one['name']}" for one in route.get("parameters", []))
            yield from (f"{place} takes {name}" for name in fields(route.get("requestBody")))
            answers = [one for status, one in route["responses"].items() if status < "300"]
            yield from (f"{place} gives {name}" for name in fields(answers))


def _commands():
    for name, command in typer.main.get_command(commands).commands.items():
        yield from (f"tasktalk {name} {flag}" for one in command.params for flag in one.opts)
        yield f"tasktalk {name}"


def _settings():
    return (f"TASKTALK_{name.upper()}" for name in Settings.model_fields)


def _mcp():
    for name, tool in TOOLS.items():
        yield from (f"mcp {name} {field}" for field in tool.listing.input_schema["properties"])
        yield f"mcp {name}"


if __name__ == "__main__":
    print(json.dumps(facts(), indent=0))
