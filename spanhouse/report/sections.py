"""Chooses the experiments and designs that the page shows, and reads their rows from the marts."""

from collections.abc import Sequence
from dataclasses import dataclass

from spanhouse.answers.summary_wording import traffic_failure_rate
from spanhouse.answers.tables import Row
from spanhouse.db.connections import records, run
from spanhouse.report import marts
from spanhouse.report.marts import Mart, MartReader, Place

MAX_SECTIONS = 100
MAX_DESIGNS = 6
# What is added up over an experiment's designs, and over a workload's.
TOTALS = (
    *("runs", "spend_usd", "unpriced_calls", "failed_runs", "paused_runs", "rootless_runs"),
    *("estimated_failed_runs", "estimated_ended_runs"),
)


@dataclass
class Section:
    """One experiment of one workload."""

    reader: MartReader
    workload: str
    experiment: str
    designs: list[str]
    all_designs: int
    totals: Row
    workload_totals: Row
    workload_sections: int
    all_sections: int
    # If the page is too large, the highest of these go first.
    priority: int
    findings: list[Row]

    def rows(self, sql: str) -> list[Row]:
        """This experiment's rows of a query that covers them all."""
        return self.reader.rows(sql, (self.workload, self.experiment))

    def by_design(self, mart: Mart, order: str, limit: int = 100, query: str = "from mart") -> dict[str, list[Row]]:
        """The first rows of each design that has any. Each says how many its design has, as `rows_in_all`."""
        rows = self.rows(
            f"""with mart as (
                from {self.reader.source(mart)} semi join shown_designs using (workload, experiment, design)
            )
            select *, count(*) over per_design as rows_in_all
            from ({query})
            window per_design as (partition by workload, experiment, design)
            qualify row_number() over (per_design order by {order}) <= {limit}
            order by {order}"""
        )
        return {design: own for design in self.designs if (own := [row for row in rows if row["design"] == design])}

    def summaries(self) -> dict[str, Row]:
        """Each design's row of design_summary, with its totals."""
        sql = "from designs semi join shown_designs using (workload, experiment, design) order by design"
        return {row["design"]: row for row in self.rows(sql)}


def choose_sections(reader: MartReader, findings: Sequence[Row]) -> list[Section]:
    """Keeps those with the highest findings and those that spend most, and puts them in order of spend."""
    connection = reader.views.connection
    _make_designs(reader)
    _make_named(reader, findings)
    totals = ", ".join(f"{name}: sum({name})" for name in TOTALS)
    by_spend = "totals.spend_usd desc nulls last, totals.runs desc, workload"
    run(
        connection,
        f"""create temporary table shown_sections as
        with ranked as (
            from designs
            left join (select workload, experiment, design, min(rank) as rank from named group by all)
                using (workload, experiment, design)
            left join (select distinct workload, experiment, best_design
                from {reader.source_or_empty(marts.BEST_DESIGNS)}) using (workload, experiment)
        ),
        experiments as (
            select
                workload,
                experiment,
                list_sort(list(
                    design order by design = best_design desc, rank, spend_usd desc, runs desc, design
                )[:{MAX_DESIGNS}]) as designs,
                count(*) as all_designs,
                {{{totals}}} as totals
            from ranked
            group by workload, experiment
        ),
        workloads as (
            select workload, {{{totals}}} as workload_totals, count(distinct experiment) as workload_sections
            from designs
            group by workload
        ),
        placed as (
            select *, count(*) over () as all_sections, row_number() over (order by {by_spend}, experiment) as by_spend
            from experiments
            inner join workloads using (workload)
            left join (select workload, experiment, min(rank) as rank from named group by all)
                using (workload, experiment)
        )
        select * exclude (rank, by_spend), row_number() over (order by least(rank, by_spend), by_spend) as priority
        from placed
        qualify priority <= {MAX_SECTIONS};
        create temporary table shown_designs as
        select workload, experiment, unnest(designs) as design from shown_sections""",
    )
    order = f"workload_totals.spend_usd desc nulls last, workload_totals.runs desc, workload, {by_spend}, experiment"
    return [
        Section(reader, **row, findings=[finding for finding in findings if place_of(finding) == place_of(row)])
        for row in records(connection, f"from shown_sections order by {order}")
    ]


def _make_designs(reader: MartReader) -> None:
    """Spend and failures are counted as the overview counts them, so that the parts add up to it."""
    no_failures = "0" if reader.can_read(marts.FAILURES) else "null"
    run(
        reader.views.connection,
        f"""create temporary table designs as
        select
            summary.* replace (coalesce(paused_runs, 0)::bigint as paused_runs),
            spend_usd,
            unpriced_calls,
            coalesce(failed_runs, {no_failures})::bigint as failed_runs,
            coalesce(round(rootless_share * runs), 0)::bigint as rootless_runs
        from {reader.source(marts.SUMMARY)} as summary
        left join (
            select workload, experiment, design, sum(cost_usd) as spend_usd, sum(unpriced_calls) as unpriced_calls
            from {reader.source_or_empty(marts.SPEND)} group by all
        ) using (workload, experiment, design)
        left join (
            select workload, experiment, design, sum(runs - rootless_runs) as failed_runs
            from {reader.source_or_empty(marts.FAILURES)} group by all
        ) using (workload, experiment, design)""",
    )


def _make_named(reader: MartReader, findings: Sequence[Row]) -> None:
    connection = reader.views.connection
    run(connection, "create temporary table named (workload text, experiment text, design text, rank integer)")
    named = [
        (finding["workload"], finding["experiment"], finding[role], finding["number"])
        for finding in findings
        for role in ("design", "baseline")
    ]
    if named:
        columns = [list(column) for column in zip(*named, strict=True)]
        connection.execute("insert into named select unnest(?), unnest(?), unnest(?), unnest(?)", columns).fetchall()


def place_of(row: Row) -> Place:
    return row["workload"], row["experiment"]


def failure_rate(totals: Row) -> float | None:
    """Among the runs that have ended: one that is paused, or has no root, has no outcome yet."""
    if (rate := traffic_failure_rate(totals)) is not None:
        return rate
    ended = totals["runs"] - totals["paused_runs"] - totals["rootless_runs"]
    return totals["failed_runs"] / ended if ended > 0 and totals["failed_runs"] is not None else None
