"""Puts the label files of one load in the order in which they were written, since the later label wins."""

import re
from collections import defaultdict
from collections.abc import Sequence

from spanhouse.pipeline.load.results import FileResult

# A checkout or a copy writes many files at once, in any order.
_AT_ONCE_NS = 2 * 10**9
_NUMBER = re.compile(r"[0-9]+")


def renumber_label_files(results: Sequence[FileResult]) -> None:
    """Share the load ids of the label files among them afresh. No stored row has one of those ids yet."""
    files = [result for result in results if result.label_count]
    # Names that differ only in their numbers, such as round-9.csv and round-10.csv.
    series: dict[str, list[FileResult]] = defaultdict(list)
    for result in files:
        series[_NUMBER.sub("0", result.file.name)].append(result)
    timed: list[tuple[int, FileResult]] = []
    for members in series.values():
        previous = 0
        for result in sorted(members, key=lambda result: [int(n) for n in _NUMBER.findall(result.file.name)]):
            own = result.file.modified_ns
            previous = previous if 0 < previous - own <= _AT_ONCE_NS else own
            timed.append((previous, result))
    load_ids = sorted(result.load_id for result in files)
    for load_id, (_, result) in zip(load_ids, sorted(timed, key=lambda pair: pair[0]), strict=True):
        result.load_id = load_id
