"""Checks a plug-in's expert at the start, so that its mistakes don't wait for a turn."""

import inspect
from string import Formatter
from typing import Any, get_args

from tasktalk.errors import Invalid
from tasktalk.expertise.base import Request
from tasktalk.plugins.expert import Expert
from tasktalk.protocol import Language
from tasktalk.router.brains.embedded.examples import Examples
from tasktalk.router.formatting.catalogue import built_in
from tasktalk.services.text.embeddings import Encoder


def validated(kind: type[Expert[Any]], encoder: Encoder) -> Expert[Any]:
    expert = kind()
    if not isinstance(getattr(expert, "description", None), str):
        raise Invalid("it has no `description`.")
    model = getattr(expert, "request_model", None)
    if not (isinstance(model, type) and issubclass(model, Request)):
        raise Invalid("its `request_model` is not a subclass of tasktalk.api.Request.")
    model.model_json_schema()
    if inspect.iscoroutinefunction(expert.handle):
        raise Invalid("its `handle` must not be async.")
    if isinstance(expert.examples, str):
        raise Invalid("its `examples` must be a list of sentences.")
    try:
        Examples({expert.name: expert}, encoder)
    except ValueError as error:
        raise Invalid(str(error)) from None
    _check_templates(expert)
    return expert


def _check_templates(expert: Expert[Any]) -> None:
    if not expert.templates.get("en"):
        raise Invalid("it has no English templates.")
    for language, templates in expert.templates.items():
        if language not in get_args(Language):
            raise Invalid(f"a template's language is one of {', '.join(get_args(Language))}.")
        for key, template in templates.items():
            if not key.startswith(f"{expert.name}."):
                raise Invalid(f"the template {key} must begin with `{expert.name}.`.")
            if key in built_in(language):
                raise Invalid(f"the template {key} is one of TaskTalk's own.")
            if not _has_named_blanks(template):
                raise Invalid(f"the {language} template {key} has a bad blank; write {{field}}.")


def _has_named_blanks(template: str) -> bool:
    try:
        blanks = [blank for _, blank, _, _ in Formatter().parse(template) if blank is not None]
    except (TypeError, ValueError):
        return False
    return all(blank.isidentifier() for blank in blanks)
