"""What becomes of a slice that runs out of memory, so that one large trace cannot block every later build.

It is run again alone, with all the memory, and then in halves. A large trace that fails even by itself is left out.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from spanhouse.errors import BuildError
from spanhouse.pipeline.run.slices import SliceJob, SliceResult, run_slice
from spanhouse.pipeline.workers.pool import Workers

# If a smaller trace does not fit, the fault is in the limit or in a model, and leaving traces out would not mend it.
LARGE_TRACE_BYTES = 1_000_000


def run_with_all_memory(workers: Workers, job: SliceJob, left_out: list[str]) -> Iterator[SliceResult]:
    """The results of the traces that fit. The ids of the others are added to `left_out`."""
    result = workers.alone(run_slice, job)
    if isinstance(result, SliceResult):
        yield result
    elif len(job.trace_ids) > 1:
        for half in _halves(job):
            yield from run_with_all_memory(workers, half, left_out)
    elif job.bytes >= LARGE_TRACE_BYTES:
        left_out.append(job.trace_ids[0].as_py())
    else:
        raise BuildError(result.message)


def _halves(job: SliceJob) -> list[SliceJob]:
    """By bytes, the largest traces first, so that one that outweighs the rest is set apart at once."""
    order = np.argsort(-job.trace_bytes, kind="stable")
    cut = int(np.searchsorted(np.cumsum(job.trace_bytes[order]), job.bytes / 2)) + 1
    halves = np.split(order, [min(cut, len(order) - 1)])
    return [replace(job, trace_ids=job.trace_ids.take(half), trace_bytes=job.trace_bytes[half]) for half in halves]
