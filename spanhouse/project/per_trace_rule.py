"""Checks that each row of a per_trace model depends on one trace only.

The model sees a slice of traces at a time, so SQL that looks across traces would give numbers that change
with the slicing, and nothing else would notice.
"""

import re
from collections.abc import Collection, Iterable, Iterator

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.qualify_tables import qualify_tables
from sqlglot.optimizer.scope import Scope, traverse_scope

from spanhouse.db.volatility import changing_function
from spanhouse.errors import WarehouseError
from spanhouse.project.nodes import Model

# A span's key is a hash of its trace id and span id, so it too pins a row to one trace.
TRACE_KEY = re.compile(r"trace_id|(\w+_)?span_key", re.IGNORECASE)


def check_per_trace(model: Model, traced_tables: Collection[str]) -> None:
    advice = "Fix that, or use materialized='table'. If it is safe as it is, set check_per_trace=false."
    try:
        tree = sqlglot.parse_one(model.sql, dialect="duckdb")
        # DuckDB joins subqueries that have no name, and sqlglot cannot tell two of them apart.
        scopes = traverse_scope(qualify_tables(tree))
    except sqlglot.errors.SqlglotError:
        raise WarehouseError(
            f"{model.file.label}: sqlglot cannot parse this per_trace model to check it. {advice}"
        ) from None
    traced: set[int] = set()
    changing = changing_function(model.sql)
    problems = [f"uses {changing}, which can change while the trace does not"] if changing else []
    for scope in scopes:
        inputs = _traced_inputs(scope, traced_tables, traced)
        if inputs or any(id(part.expression) in traced for part in scope.set_operation_scopes):
            traced.add(id(scope.expression))
            problems += _problems(scope, inputs)
    if id(scopes[-1].expression) not in traced:
        problems.append("reads no spans")
    if problems:
        raise WarehouseError(
            f"{model.file.locate('per_trace')}: each row of a per_trace model must depend on one trace only, "
            f"but '{model.name}' {problems[0]}. {advice}"
        )


def _traced_inputs(scope: Scope, tables: Collection[str], traced: set[int]) -> list[str]:
    return [
        alias
        for alias, (_, source) in scope.selected_sources.items()
        if (source.name.lower() in tables if isinstance(source, exp.Table) else id(source.expression) in traced)
    ]


def _problems(scope: Scope, inputs: list[str]) -> Iterator[str]:
    query = scope.expression
    is_correlated = (scope.is_subquery or scope.can_be_correlated) and _equates_traces(query.args.get("where"))
    if is_correlated:
        return
    if query.args.get("limit") or any(True for _ in scope.find_all(exp.TableSample)):
        yield "has a LIMIT or a sample"
    if not isinstance(query, exp.Select):
        return
    is_by_trace = _has_key(query.expressions)
    if scope.is_subquery and not (isinstance(query.find_ancestor(exp.Predicate), exp.In) and is_by_trace):
        yield "has a subquery that is not tied to the row's trace_id"
    if (distinct := query.args.get("distinct")) and not (
        _has_key(distinct.args["on"].expressions) if distinct.args.get("on") else is_by_trace
    ):
        yield "has a DISTINCT without trace_id"
    yield from _grouping_problems(scope, query)
    for window in scope.find_all(exp.Window):
        if not window.alias and not _has_key(window.args.get("partition_by") or []):
            yield "has a window that is not partitioned by trace_id"
    for join in query.args.get("joins") or []:
        is_tied = _has_key(join.args.get("using") or []) or join.method == "NATURAL"
        is_tied = is_tied or _equates_traces(join.args.get("on")) or _equates_traces(query.args.get("where"))
        if join.alias_or_name in inputs[1:] and not is_tied:
            yield f"joins '{join.alias_or_name}' without matching trace_id"


def _grouping_problems(scope: Scope, query: exp.Select) -> Iterator[str]:
    group = query.args.get("group")
    if group is None:
        if any(
            not isinstance(call.find_ancestor(exp.Window, exp.Select), exp.Window)
            for call in scope.find_all(exp.AggFunc)
        ):
            yield "aggregates without GROUP BY trace_id"
        return
    keys = [query.expressions[int(key.name) - 1] if key.is_int else key for key in group.expressions]
    if not _has_key(query.expressions if group.args.get("all") else keys):
        yield "has a GROUP BY without trace_id"


def _has_key(expressions: Iterable[exp.Expr]) -> bool:
    return any(item.is_star or _is_key(item.unalias()) for item in expressions)


def _is_key(item: exp.Expr) -> bool:
    if isinstance(item, exp.Tuple):
        return _has_key(item.expressions)
    return isinstance(item, exp.Column | exp.Identifier) and bool(TRACE_KEY.fullmatch(item.name))


def _equates_traces(condition: exp.Expr | None) -> bool:
    if isinstance(condition, exp.Where | exp.Paren):
        return _equates_traces(condition.this)
    if isinstance(condition, exp.And):
        return _equates_traces(condition.left) or _equates_traces(condition.right)
    return isinstance(condition, exp.EQ) and _is_key(condition.left) and _is_key(condition.right)
