"""A loaded project, and the questions that are asked of its dependency graph."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from spanhouse.db.quoting import quote_name
from spanhouse.db.statements import as_subquery
from spanhouse.project.files import ProjectFile
from spanhouse.project.nodes import DataTest, Documentation, Model, UnitTest
from spanhouse.project.templates import Templates
from spanhouse.project.yaml_files import Entry
from spanhouse.settings import Settings
from spanhouse.store.manifest import RAW_SPANS


@dataclass
class Project:
    settings: Settings
    templates: Templates
    # In dependency order.
    models: dict[str, Model]
    docs: dict[str, Documentation]
    tests: list[DataTest]
    unit_tests: list[UnitTest]
    analyses: dict[str, ProjectFile]
    declared_vars: list[Entry]

    def upstream(self, names: Iterable[str]) -> list[Model]:
        """These models and all that they read, in order."""
        wanted = set(names)
        for model in reversed(self.models.values()):
            if model.name in wanted:
                wanted.update(model.reads)
        return [model for model in self.models.values() if model.name in wanted]

    def vars_behind(self, name: str) -> set[str]:
        """Those that a model reads, or anything that it is made from."""
        return {var for model in self.upstream([name]) for var in model.vars}

    def feeds(self, name: str) -> list[str]:
        return [model.name for model in self.models.values() if name in model.reads]

    @cached_property
    def sliced(self) -> list[Model]:
        """The models that run on slices of traces: the per_trace ones, and the ephemeral ones that they read."""
        per_trace = [model.name for model in self.models.values() if model.kind == "per_trace"]
        return [model for model in self.upstream(per_trace) if model.kind in ("per_trace", "ephemeral")]

    def runs_in_slices(self, test: DataTest) -> bool:
        """Whether the rows that a test reads exist only while a slice is being built."""
        return bool(test.reads) and {model.name for model in self.sliced if model.kind == "ephemeral"}.issuperset(
            test.reads
        )

    def is_by_trace(self, test: DataTest) -> bool:
        """Whether a test finds each fault within one trace. The test suite holds the built-in ones to that."""
        scopes = {self.models[read].scope if read in self.models else "all" for read in test.reads if read != RAW_SPANS}
        return test.is_built_in and scopes == {"trace"}

    def can_be_narrowed(self, scope: str, reads: Iterable[str]) -> bool:
        """Whether the views and ephemeral models through which these names reach stored tables keep within a scope."""
        unstored = [self.models[name] for name in reads if name in self.models and not self.models[name].is_stored]
        # A built-in model's scope was checked with the built-in macros.
        return not self.templates.has_replaced_macros and all(
            model.scope in ("trace", scope) and self.can_be_narrowed(scope, model.reads) for model in unstored
        )

    @cached_property
    def wholly_built_in(self) -> set[str]:
        """The models whose SQL holds nothing that the project wrote: no macro, and no ephemeral model."""
        found, own_inlined = set[str](), set[str]()
        for model in self.models.values():
            if (
                model.file.is_built_in
                and not self.templates.has_replaced_macros
                and own_inlined.isdisjoint(model.reads)
            ):
                found.add(model.name)
            elif model.kind == "ephemeral":
                own_inlined.add(model.name)
        return found

    def inlined(self, sql: str, reads: Iterable[str]) -> tuple[str, list[str]]:
        """SQL that runs against stored tables alone, and the tables that it then reads."""
        return self.with_inlined(
            {model.name for model in self.models.values() if model.kind == "ephemeral"}, sql, reads
        )

    def with_inlined(self, names: Collection[str], sql: str, reads: Iterable[str]) -> tuple[str, list[str]]:
        """SQL that has those of the named models that it reads as CTEs, and the tables that it then reads."""
        every_read, inner = dict.fromkeys(reads), list[Model]()
        for model in reversed(self.models.values()):
            if model.name in every_read and model.name in names:
                inner.insert(0, model)
                every_read |= dict.fromkeys(model.reads)
        if not inner:
            return sql, list(every_read)
        definitions = ",\n".join(f"{quote_name(model.name)} as (\n{model.sql}\n)" for model in inner)
        return f"with {definitions}\n{as_subquery(sql)}", [read for read in every_read if read not in names]
