"""The small working project that `spanhouse init` writes."""

from pathlib import Path

from spanhouse.errors import WarehouseError
from spanhouse.settings import SETTINGS_FILE

FILES = {
    SETTINGS_FILE: """\
# Everything here is optional.

[vars]
# window_days = 14
# commitment_seconds = 45

[attributes]
# design = ["app.variant"]

# USD per million tokens, for a model that the built-in table lacks.
# [prices."my-model"]
# input = 2.5
# output = 10.0
""",
    "models/slow_runs.sql": """\
-- One row per run that took longer than `slow_seconds`.
{{ config(materialized='table') }}

select trace_id, design, wall_seconds, cost_usd
from {{ ref('runs') }}
where wall_seconds > {{ var('slow_seconds', 30) }}
""",
    "models/slow_runs.yml": """\
models:
  - name: slow_runs
    description: One row per run that took longer than `slow_seconds`.
    columns:
      - name: trace_id
        description: The run.
        data_tests: [unique, not_null]

unit_tests:
  - name: only_slow_runs_are_listed
    model: slow_runs
    overrides:
      vars: {slow_seconds: 30}
    given:
      - input: ref('runs')
        rows:
          - {trace_id: quick, wall_seconds: 2}
          - {trace_id: slow, wall_seconds: 31}
    expect:
      rows:
        - {trace_id: slow}
""",
}
IGNORED = "/warehouse/"


def write_starter(folder: Path) -> list[Path]:
    if existing := [folder / name for name in FILES if (folder / name).exists()]:
        raise WarehouseError(f"{existing[0]} already exists, so nothing was written. Name another folder.")
    (folder / "models").mkdir(parents=True, exist_ok=True)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    with (folder / ".gitignore").open("ab") as ignore:
        if ignore.tell():
            ignore.write(b"\n")
        ignore.write(f"# The store holds prompt text.\n{IGNORED}\n".encode())
    return [folder / name for name in (*FILES, ".gitignore")]
