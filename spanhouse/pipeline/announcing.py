"""Records what a publication is the first to say, so that each piece of news is told once."""

from spanhouse.db.connections import records
from spanhouse.db.quoting import quote_name
from spanhouse.project.execution import blaming
from spanhouse.store.journal import append_rows, scan_ingested
from spanhouse.store.manifest import ANNOUNCED_TAG
from spanhouse.store.views import Views
from spanhouse.store.writer import Writer

JOURNAL = "finding_changes"
ALARMS = ("new", "worse")
# The date of a step is an estimate, and may move as days are added. One that moves no further is the same step.
DAYS_IF_SAME_STATUS, DAYS_IF_OTHER_STATUS = 7, 2

CHANGES = f"""
with said as (
    select unnest(list_prepend(id, folded_ids)) as said_id, status as said_status, changed_on as said_on, build_id
    from {{journal}}
),
latest as (from said qualify row_number() over (partition by said_id order by build_id desc) = 1)
select id, status, changed_on, kind, workload, design, subject, headline, folded_ids
from ({{findings}})
where not exists (
    from latest
    where list_contains(list_prepend(id, folded_ids), said_id) and case
        when status in {ALARMS} then said_status in {ALARMS} and coalesce(abs(said_on - changed_on), 0)
            <= if(said_status = status, {DAYS_IF_SAME_STATUS}, {DAYS_IF_OTHER_STATUS})
        when status = 'ongoing' then said_status in {(*ALARMS, "ongoing")}
        else said_status = status
    end
)
order by id"""


def announce(writer: Writer, views: Views, build_id: int) -> int:
    """Add the changes in these tables to the journal, and count those that are new or worse."""
    names = [name for name, table in views.tables.items() if ANNOUNCED_TAG in table.tags]
    if not names:
        return 0
    views.need(names)
    findings = " union all by name ".join(f"from {quote_name(name)}" for name in names)
    with blaming(f"A table with the tag '{ANNOUNCED_TAG}'", ""):
        changes = records(views.connection, CHANGES.format(journal=scan_ingested(writer, JOURNAL), findings=findings))
    append_rows(writer, JOURNAL, [{"build_id": build_id, "announced_at": writer.clock} | change for change in changes])
    return sum(change["status"] in ALARMS for change in changes)
