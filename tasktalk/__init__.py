"""TaskTalk keeps a person's tasks and lists by conversation."""

import os

# Native libraries read these once, as they load, so they are set before anything is imported.
NATIVE_DEFAULTS = {
    "ORT_DISABLE_TELEMETRY": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # A thread that spins for long holds the core that the thread it waits for could have had.
    "GOMP_SPINCOUNT": "1000",
}
for _name, _value in NATIVE_DEFAULTS.items():
    os.environ.setdefault(_name, _value)
