"""Which spans of a run show a finding.

Each finding says so in its YAML, under `meta.shown_by`. A build only records that SQL, and it is run here, on the few
runs that are about to be shown.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import duckdb

from spanhouse.addresses import Location
from spanhouse.answers.findings import Finding, read_findings
from spanhouse.answers.tables import among, published_columns, rows_if_published
from spanhouse.db.connections import records, run
from spanhouse.db.quoting import quote_name
from spanhouse.db.statements import reading, single_read
from spanhouse.errors import WarehouseError
from spanhouse.functions.registry import provide_functions
from spanhouse.store.reading import open_views
from spanhouse.store.views import Views

# What a finding's SQL can read in the table `examples`, besides `example` and `trace_id`.
COLUMNS = "id, workload, experiment, design, for_report.subject as subject, baseline, figure, cost_usd, risk_runs"


@dataclass
class Example:
    """A run that is shown for a finding."""

    finding: Finding
    trace_id: str
    # A sentence that says what the marks mean.
    look_at: str = ""
    # What to say of each marked span, by its id.
    notes: dict[str, str] = field(default_factory=dict)
    # For a finding that compares, the other side's run of the same task.
    beside: "Example | None" = None
    # Why its finding's SQL could not be run. It may quote data.
    error: str = ""


ExamplesByRun = dict[str, list[Example]]


def mark(views: Views, examples: Sequence[Example]) -> None:
    """Fills in each example, where its finding says how."""
    marker = _Marker(views)
    by_model = marker.by_model(examples)
    for model, own in by_model.items():
        for example, row in marker.ask(model, "beside", own, "trace_id"):
            example.beside = Example(example.finding, row["trace_id"])
        own += [example.beside for example in own if example.beside]
    trace_ids = sorted({example.trace_id for own in by_model.values() for example in own})
    for model, own in by_model.items():
        for example, row in marker.ask(model, "spans", own, "span_id, note", trace_ids):
            example.look_at = marker.catalog[model].shown_by["look_at"]
            example.notes.setdefault(row["span_id"], row["note"] or "")


def examples_among(store: Location, trace_ids: Sequence[str]) -> ExamplesByRun:
    """For each of these runs, the findings that count it among their worst, with their marks."""
    views = open_views(store)
    with views.connection:
        sql = f"from (select id, unnest(trace_ids) as trace_id from int_findings) where {among(trace_ids)}"
        listed = rows_if_published(views, "int_findings", "id trace_ids", sql)
        examples = [
            Example(finding | {"rank": rank}, row["trace_id"])
            for rank, finding in enumerate(read_findings(views) if listed else [], 1)
            for row in listed
            if row["id"] == finding["id"]
        ]
        mark(views, examples)
    return {trace_id: [each for each in examples if each.trace_id == trace_id] for trace_id in trace_ids}


class _Marker:
    def __init__(self, views: Views) -> None:
        self.views, self.connection = views, views.connection
        self.catalog = views.store.read_manifest().catalog
        self._copies: dict[str, str] = {}

    def by_model(self, examples: Sequence[Example]) -> dict[str, list[Example]]:
        """Those whose model has `shown_by`. The parts of a split share ids, and differ in their experiment."""
        sql = "select id, experiment, 'finding_' || for_report.model as model from int_findings"
        rows = rows_if_published(self.views, "int_findings", "for_report", sql) if examples else []
        models = {(row["id"], row["experiment"]): row["model"] for row in rows}
        grouped = defaultdict(list)
        for example in examples:
            model = models.get((example.finding["id"], example.finding["experiment"]))
            if model in self.catalog and self.catalog[model].shown_by:
                grouped[model].append(example)
        return grouped

    def ask(
        self, model: str, key: str, examples: Sequence[Example], columns: str, only: Sequence[str] = ()
    ) -> list[tuple[Example, dict[str, str]]]:
        """Runs one of a model's queries. With `only`, the tables hold just those traces."""
        if not (sql := self.catalog[model].shown_by[key]):
            return []
        self._fill_examples(examples)
        texts = ", ".join(f"{name}::varchar as {name}" for name in columns.split(", "))
        try:
            named = sorted(set(re.findall(r"\w+", sql.lower())).intersection(self.views.tables) - {"examples"})
            self.views.need(named)
            provide_functions(self.connection, sql)
            tables = {name: self._copy(name, only) for name in named if only} | {"examples": "temp.marked_examples"}
            query = reading(tables, single_read(self.connection, sql))
            rows = records(self.connection, f"select example, {texts} from ({query}) order by all")
        except duckdb.InterruptException:
            raise KeyboardInterrupt from None
        except (duckdb.Error, WarehouseError) as error:
            # A project may have written this SQL, or replaced a table that it reads. The run can be shown without it.
            for example in examples:
                example.error = f"`shown_by.{key}` of {model} failed: {str(error).splitlines()[0]}"
            return []
        numbered = dict(enumerate(examples, 1))
        return [(numbered[row["example"]], row) for row in rows if row["example"] in numbered]

    def _fill_examples(self, examples: Sequence[Example]) -> None:
        given = [(each.finding["id"], each.finding["experiment"], each.trace_id) for each in examples]
        self.connection.execute(
            f"""create or replace temporary table marked_examples as
            select example, trace_id, {COLUMNS}
            from (
                select generate_subscripts($1, 1) as example, unnest($1) as own_id,
                    unnest($2::varchar[]) as own_experiment, unnest($3) as trace_id
            )
            inner join int_findings on id = own_id and experiment is not distinct from own_experiment""",
            [list(column) for column in zip(*given, strict=True)],
        ).fetchall()

    def _copy(self, name: str, trace_ids: Sequence[str]) -> str:
        """Many findings read the same few tables, and each of those is then searched once."""
        if name not in self._copies:
            self._copies[name] = f"main.{quote_name(name)}"
            if "trace_id" in published_columns(self.connection, name):
                copy = quote_name(f"marked_{name}")
                run(
                    self.connection, f"create or replace temporary table {copy} as from {name} where {among(trace_ids)}"
                )
                self._copies[name] = f"temp.{copy}"
        return self._copies[name]
