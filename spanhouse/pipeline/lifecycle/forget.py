"""Finds what `forget` would remove, and where its values would remain."""

from collections.abc import Sequence

from spanhouse.db.connections import run
from spanhouse.db.quoting import quote
from spanhouse.ingest import typed_trace_ids
from spanhouse.pipeline.lifecycle.doomed import (
    IN_DOOMED_ROWS,
    WITH_A_DOOMED_SPAN,
    Place,
    Target,
    all_rows,
    doom,
)
from spanhouse.pipeline.lifecycle.search import Sought, search
from spanhouse.pipeline.lifecycle.values import Value
from spanhouse.pipeline.load.masks import MaskRules, Masks
from spanhouse.settings import Settings
from spanhouse.store.writer import Writer


def matching(
    writer: Writer,
    settings: Settings,
    trace_ids: Sequence[str],
    attributes: Sequence[tuple[str, str]],
    texts: Sequence[str],
) -> Target:
    """Whole traces with their companions: by id, by a value under a key, or by a value anywhere."""
    sought = [Sought(Value(text)) for text in texts]
    for key, value in attributes:
        sought.append(Sought(Value(value), key, frozenset(name.lower() for name in settings.keys_for(key))))
    search(writer, sought)
    stored_ids = [stored for typed in trace_ids for stored in typed_trace_ids(typed)]
    doom(writer, _traces(writer, stored_ids), "select row_key from sightings where kind = 'match'")
    masked = {key for (key,) in run(writer.connection, "select distinct sought from sightings where kind = 'masked'")}
    drops = Masks(MaskRules(drop=settings.drop)).drops
    stays = f"({WITH_A_DOOMED_SPAN} or row_key {IN_DOOMED_ROWS}) is not true"
    return Target(
        unquotable=[*map(Value, [*trace_ids, *stored_ids]), *(one.value for one in sought)],
        is_urgent=True,
        matched=_places(writer, "kind = 'match' and row_key is not null"),
        remaining=_places(writer, f"kind != 'masked' and {stays}"),
        masked_keys=sorted({key for key, _ in attributes if key in masked or drops((key,))}),
        stays_in_old_versions=writer.store.keeps_old_versions,
    )


def _traces(writer: Writer, stored_ids: list[str]) -> str:
    named = f"in (select unnest([{', '.join(map(quote, stored_ids))}]::varchar[]))"
    spans, events, labels = (all_rows(writer, table) for table in ("raw_spans", "raw_events", "raw_labels"))
    return f"""
        with matches as (from sightings where kind = 'match'),
        found as (
            select trace_id from matches
            union select trace_id from (from labelled_traces union all from recorded_traces)
                where row_key in (select row_key from matches)
            -- A log record may name a span and no trace.
            union select min(trace_id) from {spans}
                where span_id in (select span_id from matches where trace_id is null)
                group by span_id having count(distinct trace_id) = 1
            union select trace_id from {spans} where trace_id {named}
            union select trace_id from {events} where trace_id {named}
            union select cells['trace_id'] from {labels} where cells['trace_id'] {named}
        )
        from found union select companion_trace_id from companions where trace_id in (from found)
    """


def _places(writer: Writer, condition: str) -> list[Place]:
    sql = f"""
        select sought, place, greatest(count(distinct coalesce(trace_id, row_key)), 1) as count, count(row_key) > 0
        from sightings
        where {condition}
        group by sought, place
        order by sought, count desc, place
    """
    return [Place(*row) for row in run(writer.connection, sql)]
