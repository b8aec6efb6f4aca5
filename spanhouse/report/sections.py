"""Chooses the experiments and designs that the page shows, and reads their rows from the marts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from spanhouse.db.connections import records, run
from spanhouse.store.views import Views

Row = dict[str, Any]
Place = tuple[str, str]

MAX_SECTIONS = 100
MAX_DESIGNS = 6


class MissingMartError(Exception):
    """The mart has not been published, as after a build with --select."""


class Marts:
    """Runs each query once for the whole page, however many sections ask for it."""

    def __init__(self, views: Views) -> None:
        self.views = views
        self._read: dict[str, dict[Place, list[Row]]] = {}

    def rows(self, mart: str, sql: str) -> dict[Place, list[Row]]:
        if mart not in self.views.tables:
            raise MissingMartError(mart)
        if sql not in self._read:
            self.views.need([mart])
            grouped = defaultdict(list)
            for row in records(self.views.connection, sql):
                grouped[row["workload"], row["experiment"]].append(row)
            self._read[sql] = grouped
        return self._read[sql]


@dataclass
class Section:
    """One experiment of one workload."""

    marts: Marts
    workload: str
    experiment: str
    designs: list[str]
    all_designs: int
    runs: int
    findings: list[Row]

    def by_design(self, mart: str, order: str = "design", limit: int = 1000) -> dict[str, list[Row]]:
        """The first rows of each design that has any. Each says how many its design has, as `rows_in_all`."""
        sql = f"""select *, count(*) over per_design as rows_in_all
            from {mart} semi join shown_designs using (workload, experiment, design)
            window per_design as (partition by workload, experiment, design)
            qualify row_number() over (per_design order by {order}) <= {limit}
            order by {order}"""
        rows = self.marts.rows(mart, sql)[self.workload, self.experiment]
        return {design: own for design in self.designs if (own := [row for row in rows if row["design"] == design])}

    def each_design(self, mart: str) -> dict[str, Row]:
        return {design: rows[0] for design, rows in self.by_design(mart).items()}

    def comparisons(self, mart: str, subject: str, level: str, limit: int) -> list[Row]:
        """The rows of an experiment's first `limit` pairs, in both orders, each with `pairs_in_all`."""
        joins = "semi join shown_designs using (workload, experiment)"
        if level == "design":
            joins = """semi join shown_designs using (workload, experiment, design)
                semi join (select * rename (design as baseline) from shown_designs)
                    using (workload, experiment, baseline)"""
        # Pairs that differ measurably come first, since findings are about those.
        sql = f"""select *, max(pair) over (partition by workload, experiment) as pairs_in_all
            from (
                select *,
                    dense_rank() over (partition by workload, experiment order by is_unproven, subject, ends) as pair
                from (
                    select *, {subject} as subject, {level} as arm, list_sort([baseline, {level}]) as ends,
                        not bool_or(metric = 'score' and verdict = 'better')
                            over (partition by workload, experiment, subject, ends) as is_unproven
                    from {mart} {joins}
                    where tasks > 0 or verdict = 'confounded'
                )
            )
            qualify pair <= {limit}
            order by subject, ends, baseline"""
        return self.marts.rows(mart, sql)[self.workload, self.experiment]


def choose_sections(views: Views, findings: Sequence[Row]) -> list[Section]:
    """What has the highest finding comes first, then what has the most runs."""
    connection, marts = views.connection, Marts(views)
    run(connection, "create temporary table named (workload text, experiment text, design text, rank integer)")
    named = [
        (finding["workload"], finding["experiment"], finding[role], rank)
        for rank, finding in enumerate(findings)
        for role in ("design", "baseline")
    ]
    if named:
        columns = [list(column) for column in zip(*named, strict=True)]
        connection.execute("insert into named select unnest(?), unnest(?), unnest(?), unnest(?)", columns).fetchall()
    run(
        connection,
        f"""create temporary table shown_sections as
        with designs as (
            select workload, experiment, design, runs, min(rank) as rank
            from design_summary left join named using (workload, experiment, design)
            group by all
        )
        select
            workload,
            experiment,
            list_sort(list(design order by rank, runs desc, design)[:{MAX_DESIGNS}]) as designs,
            count(*) as all_designs,
            sum(runs) as runs,
            row_number() over (order by min(first_rank), sum(runs) desc, workload, experiment) as position
        from designs
        left join (select workload, experiment, min(rank) as first_rank from named group by all)
            using (workload, experiment)
        group by workload, experiment
        qualify position <= {MAX_SECTIONS};
        create temporary table shown_designs as
        select workload, experiment, unnest(designs) as design from shown_sections""",
    )
    return [
        Section(marts, **row, findings=[finding for finding in findings if place_of(finding) == place_of(row)])
        for row in records(connection, "select * exclude (position) from shown_sections order by position")
    ]


def place_of(row: Row) -> Place:
    return row["workload"], row["experiment"]
