"""Holds SQL to being one statement that only reads.

DuckDB's own parser decides, since it is the one that will run the text, and it costs no import.
"""

import re
from collections.abc import Mapping
from itertools import pairwise

import duckdb

from spanhouse.db.connections import Connection
from spanhouse.db.quoting import quote_name
from spanhouse.errors import WarehouseError

READ_OPENERS = {"select", "from", "with", "(", "values", "table", "pivot", "unpivot", "describe", "show", "summarize"}
# A SELECT can call these, and they write files, change the engine, or run SQL that was not checked.
WRITING_FUNCTIONS = re.compile(
    r"query|json_execute_serialized_sql|enable_logging|enable_profiling|\w*checkpoint"
    r"|\w+_external_resource\w*|\w+_grammar_extension"
)


def tokens(sql: str) -> list[tuple[int, str]]:
    """Each token's offset in bytes and its lower-case text, without comments or the quotes around a name."""
    encoded = sql.encode()
    found = [*duckdb.tokenize(sql), (len(encoded), duckdb.token_type.comment)]
    return [
        (start, encoded[start:end].decode(errors="replace").strip().strip('"').lower())
        for (start, kind), (end, _) in pairwise(found)
        if kind != duckdb.token_type.comment
    ]


def single_read(connection: Connection, sql: str) -> str:
    """The statement, fit to go inside `as_subquery`. Syntax errors are left to the caller."""
    statements, words = connection.extract_statements(sql), tokens(sql)
    if len(statements) != 1:
        raise WarehouseError(f"expected one SELECT, found {len(statements)} statements.")
    # A PIVOT with no IN list is a MULTI: DuckDB first looks up the values.
    is_read = statements[0].type in (duckdb.StatementType.SELECT, duckdb.StatementType.MULTI)
    if not is_read or words[0][1] not in READ_OPENERS:
        raise WarehouseError("only a SELECT is allowed here; the store is written by `spanhouse build` alone.")
    for (_, word), (_, following) in pairwise(words):
        if following.startswith("(") and WRITING_FUNCTIONS.fullmatch(word):
            raise WarehouseError(f"{word}() is not allowed here, since it can do more than read.")
    ends = [start for start, word in words if word.startswith(";")]
    return sql.encode()[: ends[0]].decode() if ends else sql


def as_subquery(sql: str) -> str:
    """DuckDB lets a WITH clause COPY or INSERT, but only at the top level, so this is always a read."""
    return f"select * from ({sql}\n)"


def reading(tables: Mapping[str, str], sql: str) -> str:
    """The query, with each of these names standing for another table."""
    definitions = ", ".join(f"{quote_name(name)} as not materialized (from {other})" for name, other in tables.items())
    return f"with {definitions} {as_subquery(sql)}" if tables else as_subquery(sql)


def tables_named(sql: str) -> set[str]:
    """The tables that a statement reads, other than its own CTEs."""
    import sqlglot
    from sqlglot.optimizer.scope import traverse_scope

    try:
        scopes = traverse_scope(sqlglot.parse_one(sql, dialect="duckdb"))
    except sqlglot.errors.SqlglotError:
        # DuckDB has syntax that sqlglot lacks. A table named there without ref() fails the build by name.
        return set()
    sources = (source for scope in scopes for source in scope.sources.values())
    return {source.name.lower() for source in sources if isinstance(source, sqlglot.exp.Table)}
