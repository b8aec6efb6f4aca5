"""Column lineage: the columns that a column of a model is computed from.

sqlglot parses each model and says which table each name belongs to. Its own `lineage` is not used, since it pairs the
columns of a UNION BY NAME by position, and loses its way in a recursive CTE and at a struct that is spread out.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, find_all_in_scope, traverse_scope

from spanhouse.project.graph import Project

# A table and one of its columns.
Column = tuple[str, str]
# Each table's columns.
Schema = Mapping[str, Collection[str]]
# How sqlglot's name for an expression with no alias begins. Such an expression can give several columns, as
# `unnest(entries, recursive := true)` gives `key` and `value`.
UNNAMED = "_col_"


@dataclass(frozen=True)
class Origin:
    """A column in a lineage. The one that was asked about is at level 0, its inputs at level 1, and so on."""

    table: str
    column: str
    level: int
    # False where the model's SQL could not be followed any further.
    is_followed: bool


def trace_column(project: Project, schema: Schema, start: Column, depth: int) -> Iterator[Origin]:
    """The column, then all that it is computed from, depth first. A column is opened only once."""
    inputs_by_model: dict[str, dict[str, list[Column] | None]] = {}
    seen: set[Column] = set()
    pending = [(start, 0)]
    while pending:
        (table, name), level = pending.pop()
        model = project.models.get(table)
        inputs: list[Column] | None = []
        if model and model.reads and level < depth and (table, name) not in seen:
            if table not in inputs_by_model:
                inputs_by_model[table] = column_inputs(
                    model.sql, schema[table], {read: schema[read] for read in model.reads}
                )
            inputs = inputs_by_model[table][name]
            seen.add((table, name))
        yield Origin(table, name, level, is_followed=inputs is not None)
        pending += [(column, level + 1) for column in reversed(inputs or [])]


def column_inputs(sql: str, columns: Collection[str], reads: Schema) -> dict[str, list[Column] | None]:
    """For each column of a query, the columns of `reads` that it is computed from, or None if that cannot be told."""
    try:
        scopes = _qualified_scopes(sql, reads)
    except (sqlglot.errors.SqlglotError, RecursionError):
        return dict.fromkeys(columns)
    if not scopes:
        return dict.fromkeys(columns)
    return {name: _Search(scopes, reads).inputs_of(name.lower()) for name in columns}


def _qualified_scopes(sql: str, reads: Schema) -> list[Scope]:
    """Every scope of the query, the outermost last, with stars expanded and each column's table named."""
    query = sqlglot.parse_one(sql, dialect="duckdb")
    for union in query.find_all(exp.Union):
        if union.args.get("by_name"):
            # sqlglot then takes its columns from both sides, as DuckDB does, and not only from the first.
            union.set("side", "FULL")
    for scope in traverse_scope(query):
        tables = {name.lower() for name in scope.sources}
        for star in scope.stars:
            if isinstance(star, exp.Column) and star.table.lower() not in tables:
                # A struct's fields, as in `usage.*`. Left as a star, it would stop the other stars from expanding.
                star.replace(exp.column(star.table).as_(UNNAMED + star.table))
    query = qualify(
        query,
        dialect="duckdb",
        schema={table: dict.fromkeys(columns, "unknown") for table, columns in reads.items()},
        allow_partial_qualification=True,
        validate_qualify_columns=False,
    )
    return traverse_scope(query)


class _Search:
    """Follows one column down through a query's scopes to the tables that it reads."""

    def __init__(self, scopes: list[Scope], reads: Schema) -> None:
        self.scopes, self.reads = scopes, reads
        self.found: set[Column] = set()
        self.visited: set[tuple[int, str]] = set()
        self.is_lost = False

    def inputs_of(self, name: str) -> list[Column] | None:
        is_given = self.follow(self.scopes[-1], name)
        return sorted(self.found) if is_given and not self.is_lost else None

    def follow(self, source: Scope | exp.Table, name: str) -> bool:
        """Follow a column of a table or subquery, and say whether it has such a column."""
        if isinstance(source, exp.Table):
            columns = [column for column in self.reads.get(source.name, ()) if column.lower() == name]
            self.found.update((source.name, column) for column in columns)
            # A file, or a function such as range(), has columns that come from no model.
            return bool(columns) or source.name not in self.reads
        projections = _projections(source, name)
        if (id(source), name) not in self.visited:
            self.visited.add((id(source), name))
            for scope, expression in projections:
                self.follow_expression(scope, expression)
        return bool(projections)

    def follow_expression(self, scope: Scope, expression: exp.Expr) -> None:
        if expression.is_star or expression.find(exp.Columns, exp.TableColumn):
            self.is_lost = True
        pivots = {pivot.alias: pivot for pivot in scope.pivots}
        for column in find_all_in_scope(expression, exp.Column):
            if column.table in pivots:
                self.follow_pivot(scope, pivots[column.table], column.name)
                continue
            matches = [self.follow(self.whole(source), column.name) for source in _possible_sources(scope, column)]
            if not any(matches):
                self.is_lost = True
        subqueries = {id(query) for query in expression.find_all(exp.Query)}
        for subquery in scope.subquery_scopes:
            if id(subquery.expression) in subqueries and not isinstance(subquery.expression.parent, exp.Exists):
                for name in _column_names(subquery):
                    self.follow(subquery, name)

    def follow_pivot(self, scope: Scope, pivot: exp.Pivot, name: str) -> None:
        """A column either passes through a PIVOT or UNPIVOT, or is made from the columns that the clause names."""
        source = scope.sources.get(pivot.parent.alias_or_name) if pivot.parent else None
        if isinstance(source, exp.Table):
            source = scope.cte_sources.get(source.name, source)
        if source is None:
            self.is_lost = True
        elif not self.follow(source, name):
            for column in pivot.find_all(exp.Column):
                self.follow(source, column.name)

    def whole(self, source: Scope | exp.Table) -> Scope | exp.Table:
        """Where a recursive CTE reads itself, sqlglot gives a scope for only its first branch."""
        if isinstance(source, Scope) and source.is_cte and (cte := source.expression.find_ancestor(exp.CTE)):
            return next((scope for scope in self.scopes if scope.expression is cte.this), source)
        return source


def _possible_sources(scope: Scope, column: exp.Column) -> list[Scope | exp.Table]:
    if column.table in scope.sources:
        return [scope.sources[column.table]]
    if column.table:
        return _possible_sources(scope.parent, column) if scope.parent else []
    # sqlglot knew no table with this column, so it is one of those that an unnamed expression gives.
    return [source for _, source in scope.selected_sources.values()]


def _projections(scope: Scope, name: str) -> list[tuple[Scope, exp.Expr]]:
    """The expressions that give a scope's column: one from each branch of a union that has it."""
    query = scope.expression
    if isinstance(query, exp.UDTF):
        return [(scope, query)]
    if isinstance(query, exp.Subquery):
        return [found for inner in scope.derived_table_scopes for found in _projections(inner, name)]
    if isinstance(query, exp.SetOperation):
        first, second = scope.set_operation_scopes
        names_by_position = dict(zip(_column_names(first), _column_names(second), strict=False))
        second_name = name if query.args.get("by_name") else names_by_position.get(name, name)
        return _projections(first, name) + _projections(second, second_name)
    selected = query.selects if isinstance(query, exp.Select) else []
    named = [expression for expression in selected if expression.alias_or_name == name]
    unnamed = [expression for expression in selected if expression.alias_or_name.startswith(UNNAMED)]
    return [(scope, expression) for expression in named or unnamed]


def _column_names(scope: Scope) -> list[str]:
    return scope.expression.named_selects if isinstance(scope.expression, exp.Query) else []
