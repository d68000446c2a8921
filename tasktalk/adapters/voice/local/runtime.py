"""How the local models share the processor."""

import os
from pathlib import Path

import onnxruntime

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREADS_PER_JOB = min(max(CORES // 2, 1), 4)
"""A job's threads wait for each other, so one that needs every core crawls if any is busy."""
JOBS_AT_ONCE = min(CORES // THREADS_PER_JOB, 4)


def onnx_session(model: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    # Threads that spin while idle take the cores from whichever model runs next.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
