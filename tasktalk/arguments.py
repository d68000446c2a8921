"""Mends tool arguments that a model or an MCP client has sent as JSON inside a string."""

import json
from contextlib import suppress
from typing import Any


def unquoted(arguments: dict[str, Any], schema: dict[str, Any]) -> dict[str, Any]:
    """Text stays text where the field takes it, but "null" is null where the field is optional."""
    mended, required = dict(arguments), schema.get("required", ())
    for name, field in schema.get("properties", {}).items():
        if not isinstance(value := arguments.get(name), str):
            continue
        kinds = {one.get("type", "string") for one in field.get("anyOf", [field])}
        if value == "null" and name not in required:
            del mended[name]
        elif "string" not in kinds:
            with suppress(ValueError, RecursionError):
                mended[name] = json.loads(value)
    return mended
