"""`spanhouse test`: the selected tests, against what is published."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Any

from spanhouse.db.connections import find_files_from
from spanhouse.db.volatility import freeze_clock
from spanhouse.errors import WarehouseError
from spanhouse.pipeline.checks.data_tests import run_data_test
from spanhouse.pipeline.checks.results import TestResult
from spanhouse.pipeline.checks.unit_tests import run_unit_tests
from spanhouse.pipeline.run.left_out import tell_tests
from spanhouse.pipeline.run.under_vars import ViewsUnderVars
from spanhouse.project.loader import load_project
from spanhouse.project.selection import select
from spanhouse.settings import Settings
from spanhouse.slices.choice import WHOLE, Slice
from spanhouse.slices.opening import narrowed
from spanhouse.store.opening import open_store
from spanhouse.store.reading import open_views
from spanhouse.store.views import Views


def test_published(
    settings: Settings,
    include: Sequence[str],
    exclude: Sequence[str],
    variables: Mapping[str, Any],
    chosen: Slice = WHOLE,
) -> list[TestResult]:
    clock = datetime.now(UTC)
    project = load_project(settings, variables, clock)
    selection = select(project, include, exclude)
    tests = [test for test in selection.tests if not project.runs_in_slices(test)]

    @cache
    def views_of(runs: Slice) -> Views:
        views = open_views(settings.store)
        find_files_from(views.connection, settings.root)
        views = ViewsUnderVars(views, project, variables) if variables else views
        freeze_clock(views.connection, clock)
        tell_tests(views.connection, views.tables)
        return narrowed(views, runs)

    if open_store(settings.store).exists():
        results = [run_data_test(views_of(chosen or test.runs), project, test) for test in tests]
    elif selection.unit_tests:
        reason = f"there is no store at {settings.store}."
        results = [TestResult(test.name, test.kind, test.place, "skipped", reason=reason) for test in tests]
    else:
        raise WarehouseError(f"There is no store at {settings.store} to test. Run `spanhouse build EXPORTS` first.")
    return [*results, *run_unit_tests(project, selection.unit_tests)]
