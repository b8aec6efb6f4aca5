"""SQL that makes a table for every part of a slice at once.

Most of a mart's time is planning, so 50 parts would take 50 times as long as one. Instead, the model's own SQL is put
in a lateral join with the list of parts. DuckDB then adds the part to each of its groups, windows and joins.

DuckDB drops the ORDER BY of any subquery there. No built-in model's figures depend on one, and the test suite compares
each with the same model run for one part at a time. A project's might, so its models are not made this way.
"""

import re
from collections.abc import Mapping

from spanhouse.db.statements import reading

# No model can have a column of these names, which need quotes.
PART, _THIS_PART = '"slice part"', '"this part"'
# Planning for all parts costs about as much as planning for this many, one at a time.
PARTS_WORTH_JOINING = 3
# A built-in model that sorts its rows does so on its last line.
_FINAL_ORDER = re.compile(r"^order by (.+)\s*(?:^\)\s*)?\Z", re.MULTILINE)


def rows_of_part(table: str, part: int | str = _THIS_PART) -> str:
    """From a table that holds every part."""
    return f"(select * exclude ({PART}) from {table} where {PART} = {part})"


def for_all_parts(sql: str, sources: Mapping[str, str]) -> str:
    """`sources` has the SQL that stands for each table that the model reads."""
    order = _FINAL_ORDER.search(sql)
    return f"""select {_THIS_PART} as {PART}, own.*
        from (select part as {_THIS_PART} from slice.parts), lateral ({reading(sources, sql)}) as own
        order by {PART}{f", {order[1]}" if order else ""}"""
