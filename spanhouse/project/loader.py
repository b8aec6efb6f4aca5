"""Loads a project: finds its files, renders them, checks them and puts the models in order."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from graphlib import CycleError, TopologicalSorter
from itertools import chain
from pathlib import Path
from typing import Any

import duckdb

from spanhouse.db.statements import single_read, tables_named
from spanhouse.db.volatility import reads_a_file
from spanhouse.errors import BuildError, WarehouseError
from spanhouse.functions.registry import functions_called
from spanhouse.project.file_sources import declared_sources, source_model
from spanhouse.project.files import ProjectFile, by_name, find_files
from spanhouse.project.graph import Project
from spanhouse.project.nodes import MATERIALIZATIONS, TRACED_SOURCES, Model
from spanhouse.project.properties import Properties, tags_of
from spanhouse.project.seeds import find_models, seed_model
from spanhouse.project.sql_errors import explain
from spanhouse.project.templates import MACRO_HEADER, SOURCES, Templates
from spanhouse.project.variables import resolve_vars
from spanhouse.project.yaml_files import Entry, read_yaml
from spanhouse.scopes import GROUPS, NARROW_SCOPES, RUNS, SCOPES
from spanhouse.settings import Settings
from spanhouse.store.manifest import ERASURES_COPY, INDEX, JOURNAL_TABLES

MODEL_CONFIG = ("materialized", "tags", "scope", "check_per_trace", "meta")
NAME = re.compile(r"[a-z_]\w*", re.ASCII)
RESERVED_NAMES = {*SOURCES.values(), *JOURNAL_TABLES, INDEX, "erasures", ERASURES_COPY, "label_versions"}


def load_project(
    settings: Settings,
    variables: Mapping[str, Any] | None = None,
    clock: datetime | None = None,
    query: str = "",
    with_built_in_unit_tests: bool = True,
) -> Project:
    """`query` is ad-hoc text that may read vars too."""
    root = settings.root
    documents = {
        file: read_yaml(_without_unit_tests(file) if file.is_built_in and not with_built_in_unit_tests else file)
        for file in find_files(root, ("models", "seeds", "tests"), (".yml", ".yaml"))
    }
    model_files, added_rows = find_models(root, documents)
    analyses = by_name(find_files(root, ("sql",), (".sql",)))
    macro_files = find_files(root, ("macros",), (".sql",))
    test_files: list[ProjectFile] = []
    for file in find_files(root, ("tests",), (".sql",)):
        (macro_files if MACRO_HEADER.search(file.text) else test_files).append(file)

    declared = [entry for document in documents.values() for entry in document.entries("vars")]
    files = chain(model_files.values(), documents, analyses.values(), macro_files, test_files)
    texts = chain([query], (file.text for file in files if file.path.suffix != ".csv"))
    resolved = resolve_vars(declared, settings, variables or {}, texts)
    templates = Templates(settings, model_files, resolved, clock or datetime.now(UTC))
    sources = _source_models(documents, model_files, root or Path())
    templates.sources |= {model.source.label: name for name, model in sources.items() if model.source}
    for file in macro_files:
        templates.add_macros(file)

    properties = Properties(templates, model_files)
    for file, document in documents.items():
        properties.read(file, document)
    for file in by_name(test_files).values():
        properties.add_singular(file)
    models = sources | {
        name: _model(name, file, templates, properties.configs.get(name), added_rows.get(name))
        for name, file in model_files.items()
    }
    tables = {*models, *SOURCES.values()}
    for model in models.values():
        if model.kind != "seed" and not model.file.is_built_in:
            model.sql = _checked(model.file, model.sql, model.reads, tables)
    for test in properties.tests.values():
        if test.is_built_in:
            continue
        if test.file:
            test.sql = _checked(test.file, test.sql, test.reads, tables)
        else:
            test.reads += _named_without_ref(test.sql, test.reads, tables)

    tests = list(properties.tests.values())
    project = Project(
        settings, templates, _in_order(models), properties.docs, tests, properties.unit_tests, analyses, declared
    )
    _check_sliced(project)
    _check_scopes(project)
    for model in project.models.values():
        # Other tools and machines read the views, and they have neither our functions nor the project's files.
        sql = project.inlined(model.sql, model.reads)[0] if model.kind == "view" else ""
        if functions_called(sql) or (not model.file.is_built_in and reads_a_file(sql)):
            model.kind = "table"
    return project


def _without_unit_tests(file: ProjectFile) -> ProjectFile:
    """They come last in a built-in file, and are half of what there is to parse."""
    return replace(file, text=re.split(r"(?m)^unit_tests:", file.text)[0])


def _source_models(documents: Mapping[ProjectFile, Entry], taken: Collection[str], root: Path) -> dict[str, Model]:
    found: dict[str, Model] = {}
    for file, source, table in declared_sources(documents):
        model = source_model(file, source, table, root)
        if not NAME.fullmatch(model.name) or model.name in {*found, *taken, *RESERVED_NAMES}:
            rule = "must have only letters, digits and _, and be no other table's"
            raise table.error("name", f"this becomes the table '{model.name}', whose name {rule}.")
        _checked(file, model.sql, [], ())
        found[model.name] = model
    return found


def _model(
    name: str, file: ProjectFile, templates: Templates, from_yaml: Entry | None, added_rows: ProjectFile | None
) -> Model:
    if not NAME.fullmatch(name) or name in RESERVED_NAMES:
        rule = "is one of the store's own tables" if name in RESERVED_NAMES else "needs only letters, digits and _"
        raise WarehouseError(f"{file.label}: the name '{name}' {rule}. Rename the file.")
    if file.path.suffix == ".csv":
        return seed_model(
            name, file, (from_yaml or Entry()).allow((*MODEL_CONFIG, "unique_key", "column_types")), added_rows
        )
    config = (from_yaml or Entry()).allow(MODEL_CONFIG)
    text = file.text
    rendered = templates.render(text, file.label)
    if rendered.config:
        line = text[: text.find("config(")].count("\n") + 1
        own = Entry(rendered.config, file.label, line).allow(MODEL_CONFIG)
        config = own.like(config | own | {"tags": tags_of(config) + tags_of(own)})
    kind = config.choice("materialized", MATERIALIZATIONS, "view")
    model = Model(name, file, kind, rendered.sql, rendered.reads, tags_of(config), rendered.vars)
    model.check_per_trace = config.value("check_per_trace", bool, True)
    if kind == "per_trace":
        model.scope = config.choice("scope", ["trace"], "trace")
    else:
        model.scope = config.choice("scope", SCOPES, "all")
    if model.scope in GROUPS and RUNS not in model.reads:
        model.reads.append(RUNS)
    return model


def _checked(file: ProjectFile, sql: str, reads: list[str], tables: Collection[str]) -> str:
    """One SELECT. A table that it names without ref() is added to `reads`."""
    try:
        statement = single_read(duckdb.default_connection(), sql)
    except duckdb.Error as error:
        raise BuildError(explain(error, sql, file)) from None
    except WarehouseError as error:
        raise WarehouseError(f"{file.label}: {error}") from None
    reads += _named_without_ref(statement, reads, tables)
    return statement


def _named_without_ref(sql: str, reads: list[str], tables: Collection[str]) -> list[str]:
    """These count as read too, or the SQL would run before they are built."""
    # The parser that tells a table from a column is slow to load, and most models name no table but their refs.
    mentioned = set(re.findall(r"\w+", sql.lower())).intersection(tables).difference(reads)
    return sorted(tables_named(sql) & mentioned) if mentioned else []


def _in_order(models: dict[str, Model]) -> dict[str, Model]:
    sorter = TopologicalSorter({name: [r for r in model.reads if r in models] for name, model in models.items()})
    try:
        return {name: models[name] for name in sorter.static_order()}
    except CycleError as error:
        cycle: list[str] = error.args[1][::-1]
        at = next((at for at, name in enumerate(cycle) if not models[name].file.is_built_in), 0)
        place = models[cycle[at]].file.locate(cycle[at + 1])
        raise WarehouseError(f"{place}: the models form a cycle: {' -> '.join(cycle)}. Remove one ref.") from None


def _check_sliced(project: Project) -> None:
    # From the top, so that the model at fault is named and not one that it wrongly reads.
    for model in reversed(project.sliced):
        traced = list(_traced_reads(project, model))
        if not model.file.is_built_in and model.check_per_trace:
            # Imported here because sqlglot is slow to load, and the test suite has checked what is built in.
            from spanhouse.project.scope_rule import check_scope

            check_scope(model, "trace", traced)


def _check_scopes(project: Project) -> None:
    """Those that a project claims for the models that do not run in slices."""
    own = [model for model in project.models.values() if not model.file.is_built_in and model.kind != "per_trace"]
    if claims := [model for model in own if model.scope in NARROW_SCOPES and model.kind != "seed"]:
        from spanhouse.project.scope_rule import check_claims

        check_claims(project, claims)


def _traced_reads(project: Project, model: Model) -> Iterator[str]:
    for read in model.reads:
        kind = project.models[read].kind if read in project.models else "source"
        if read in TRACED_SOURCES or kind in ("per_trace", "ephemeral"):
            yield read
        elif kind != "seed":
            raise WarehouseError(
                f"{model.file.locate(read.removeprefix('raw_'))}: '{model.name}' runs per_trace, so it can read only "
                f"raw spans and events, seeds and its own kind, and '{read}' is a {kind}. Use materialized='table'."
            )
