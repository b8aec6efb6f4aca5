"""Chooses the experiments and designs that the page shows, and reads their rows from the marts."""

from collections.abc import Sequence
from dataclasses import dataclass

from spanhouse.db.connections import records, run
from spanhouse.report.marts import SUMMARY, Mart, MartReader, Place, Row

MAX_SECTIONS = 100
MAX_DESIGNS = 6


@dataclass
class Section:
    """One experiment of one workload."""

    reader: MartReader
    workload: str
    experiment: str
    designs: list[str]
    all_designs: int
    runs: int
    findings: list[Row]

    def by_design(self, mart: Mart, order: str = "design", limit: int = 1000) -> dict[str, list[Row]]:
        """The first rows of each design that has any. Each says how many its design has, as `rows_in_all`."""
        sql = f"""select *, count(*) over per_design as rows_in_all
            from {self.reader.source(mart)} semi join shown_designs using (workload, experiment, design)
            window per_design as (partition by workload, experiment, design)
            qualify row_number() over (per_design order by {order}) <= {limit}
            order by {order}"""
        rows = self.reader.rows(sql, (self.workload, self.experiment))
        return {design: own for design in self.designs if (own := [row for row in rows if row["design"] == design])}

    def each_design(self, mart: Mart) -> dict[str, Row]:
        return {design: rows[0] for design, rows in self.by_design(mart).items()}

    def comparisons(self, mart: Mart, subject: str, level: str, limit: int) -> list[Row]:
        """The rows of an experiment's first `limit` pairs, in both orders, each with `pairs_in_all`.

        `level` is the column that is compared with `baseline`, and comes back as `arm`. `subject` is SQL for what the
        pair is about, such as a class or a factor.
        """
        joins = "semi join shown_designs using (workload, experiment)"
        if level == "design":
            joins = """semi join shown_designs using (workload, experiment, design)
                semi join (select * rename (design as baseline) from shown_designs)
                    using (workload, experiment, baseline)"""
        # Pairs that differ measurably come first, since findings are about those.
        sql = f"""select *, max(pair) over (partition by workload, experiment) as pairs_in_all
            from (
                select *,
                    dense_rank() over (
                        partition by workload, experiment order by is_undecided, subject, pair_names
                    ) as pair
                from (
                    select *, {subject} as subject, {level} as arm, list_sort([baseline, {level}]) as pair_names,
                        not bool_or(metric = 'score' and verdict = 'better')
                            over (partition by workload, experiment, subject, pair_names) as is_undecided
                    from {self.reader.source(mart)} {joins}
                    where tasks > 0 or verdict = 'confounded'
                )
            )
            qualify pair <= {limit}
            order by subject, pair_names, baseline"""
        return self.reader.rows(sql, (self.workload, self.experiment))


def choose_sections(reader: MartReader, findings: Sequence[Row]) -> list[Section]:
    """What has the highest finding comes first, then what has the most runs."""
    connection = reader.views.connection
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
            from {reader.source(SUMMARY)} left join named using (workload, experiment, design)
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
        Section(reader, **row, findings=[finding for finding in findings if place_of(finding) == place_of(row)])
        for row in records(connection, "select * exclude (position) from shown_sections order by position")
    ]


def place_of(row: Row) -> Place:
    return row["workload"], row["experiment"]
