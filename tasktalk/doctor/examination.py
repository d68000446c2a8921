"""Runs the checks in order."""

from collections.abc import Iterator

from tasktalk.doctor import configuration, models, plugins, providers, storage
from tasktalk.doctor.findings import Finding
from tasktalk.settings import load_settings, setting_faults

_CURE = "Correct it or unset it. docs/settings.md lists every setting."


def examine() -> Iterator[Finding]:
    """Stops after the settings if one is bad, since the other checks would mislead."""
    yield from configuration.unknown_variables()
    faults = setting_faults() or list(configuration.faults_in(load_settings()))
    for fault in faults:
        yield Finding("problem", "Settings", fault, _CURE)
    if faults:
        return
    yield Finding("ok", "Settings", "All are valid.")
    settings = load_settings()
    for check in (storage.check, models.check, plugins.check, providers.check):
        yield from check(settings)
