"""Finds the runs of a slice, and numbers its parts: one for each value of `by`, or else one in all.

Running each mart's own SQL for each value is right for any model, whatever it groups by. A project's own models are
planned again for each, which is why the values are limited.
"""

import re

import duckdb

from spanhouse.db.connections import run
from spanhouse.db.quoting import quote, quote_name
from spanhouse.db.statements import single_read, tokens
from spanhouse.errors import WarehouseError
from spanhouse.functions.registry import provide_functions
from spanhouse.slices.choice import Slice
from spanhouse.slices.run_names import RunNames
from spanhouse.store.views import Views

MAX_VALUES = 200


def choose_runs(stored: Views, chosen: Slice) -> int:
    """Make `slice.runs (trace_id, value, part)` and `slice.parts (value, part)`, and give the number of parts."""
    connection = stored.connection
    stored.need(["runs"])
    names = RunNames(connection, "runs")
    conditions = [f"trace_id in ({_meeting(stored, names, condition)})" for condition in chosen.where]
    if chosen.since:
        conditions.append(f"started_at >= {quote(chosen.since.isoformat())}::timestamptz")
    if chosen.until:
        conditions.append(f"started_at < {quote(chosen.until.isoformat())}::timestamptz")
    value = "null" if chosen.by is None else names.expression(chosen.by, "--by")
    run(
        connection,
        f"""create schema slice;
        create table slice.runs as
        select trace_id, value, dense_rank() over (order by value) as part
        from (select trace_id, {value} as value from runs where {" and ".join(conditions) or "true"})
        order by part;
        create table slice.parts as select distinct value, part from slice.runs""",
    )
    [(parts,)] = run(connection, "select count(*) from slice.parts")
    if parts > MAX_VALUES:
        raise WarehouseError(
            f"--by: '{chosen.by}' has {parts:,} values, and at most {MAX_VALUES} can be shown side by side. "
            "Keep fewer with --where or --since, or group the runs in SQL:\n"
            f"    select {value}, count(*), sum(cost_usd) from runs group by 1"
        )
    return int(parts) if chosen.by else 1


def _meeting(stored: Views, names: RunNames, condition: str) -> str:
    """A query for the ids of the runs that meet a condition, which may use attributes by name and read other tables."""
    connection = stored.connection
    words = {word for _, word in tokens(condition)}
    stored.need(words & stored.tables.keys())
    provide_functions(connection, condition)
    attributes = {word: names.attribute(word) for word in words.difference(names.columns)}
    columns = ["*", *(f"{value} as {quote_name(word)}" for word, value in attributes.items() if value)]
    try:
        statement = single_read(
            connection, f"select trace_id from (select {', '.join(columns)} from runs) as runs where\n{condition}"
        )
        run(connection, f"select count(*) from ({statement}\n)")
    except WarehouseError as error:
        raise WarehouseError(f"--where takes one condition on runs: {error}") from None
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.Error as error:
        missing = re.search(r'Referenced column "(.+?)" (was )?not found', str(error))
        if missing and re.search(rf'=\s*"?{re.escape(missing[1])}\b', condition):
            raise WarehouseError(f"--where: there is no column '{missing[1]}'. Put text in single quotes.") from None
        if missing:
            raise names.unknown(missing[1], "--where") from None
        raise WarehouseError(f'--where "{condition}": {str(error).splitlines()[0]}') from None
    return f"{statement}\n"
