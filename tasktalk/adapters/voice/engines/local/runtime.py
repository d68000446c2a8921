"""How the local models share the processor and memory."""

import ctypes
import os
import sys
from pathlib import Path
from typing import Any, TypeAlias

import onnxruntime

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREADS_PER_JOB = min(max(CORES // 2, 1), 4)
"""A job's threads wait for each other, so one that needs every core crawls if any is busy."""
JOBS_AT_ONCE = min(CORES // THREADS_PER_JOB, 4)


def onnx_session(
    model: Path | bytes, threads: int, *, keeps_memory: bool = True
) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.enable_cpu_mem_arena = keeps_memory
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    # Or it would keep a plan, and a block of memory, for every length of input that it meets.
    options.enable_mem_pattern = False
    # Threads that spin while idle take the cores from whichever model runs next.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


Job: TypeAlias = onnxruntime.RunOptions
"""Setting its `terminate` ends a run between two operators, with an exception."""


class Model:
    def __init__(self, graph: bytes, threads: int) -> None:
        # Or it would keep for good the 200 MB that one run on a full window takes.
        self._session = onnx_session(graph, threads, keeps_memory=False)
        self._session._model_bytes = None  # a second copy of the weights, to rebuild it for a GPU

    def run(self, inputs: dict[str, Any], job: Job) -> list[Any]:
        return list(self._session.run(None, inputs, job))


def give_back_memory(session: onnxruntime.InferenceSession, small_input: dict[str, Any]) -> None:
    """onnxruntime, which shrinks only after a run, and glibc both keep the most they ever used."""
    options = onnxruntime.RunOptions()
    options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
    session.run(None, small_input, options)
    trim_heap()


def trim_heap() -> None:
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
