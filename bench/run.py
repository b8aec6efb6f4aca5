"""Times spanhouse beside a bare load of the same files. `make bench` runs it; `--help` gives its sizes."""

import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import click
from dbt_peer import write_dbt_project
from traffic import write_days, write_loops

SPANHOUSE = (sys.executable, "-m", "spanhouse")
BARE_LOAD = (sys.executable, str(Path(__file__).with_name("bare_load.py")))
IMPORTS = (sys.executable, "-c", "import duckdb, pyarrow, jinja2, click, numpy")


def show(what: str, seconds: float, megabytes: float, unit_seconds: float) -> None:
    click.echo(f"{what:<28}{seconds:8.2f} s{seconds / unit_seconds:8.2f} x{megabytes:8.0f} MB")


@dataclass
class Bench:
    folder: Path
    repeats: int

    def time(self, *command: str | Path, before: Callable[[], object] = lambda: None) -> tuple[float, float]:
        """The median seconds of the whole process, and its highest megabytes of memory."""
        seconds, megabytes = [], []
        for _ in range(self.repeats):
            before()
            began = time.perf_counter()
            process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                raise click.ClickException(f"{' '.join(map(str, command))} failed.")
            seconds.append(time.perf_counter() - began)
            megabytes.append(usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
        return statistics.median(seconds), max(megabytes)

    def start_from(self, earlier: Path | None) -> None:
        """Put a copy of an earlier store, or nothing, in the place of the one that is timed."""
        store = self.folder / "warehouse"
        shutil.rmtree(store, ignore_errors=True)
        if earlier:
            shutil.copytree(earlier, store)

    def measure(self, days: list[Path]) -> None:
        exports, copy = days[0].parent, self.folder / "bare.parquet"
        store, history = self.folder / "warehouse", self.folder / "history"
        build = (*SPANHOUSE, "build", "--store", store)
        bare, megabytes = self.time(*BARE_LOAD, "duckdb", exports, copy)
        bare_bytes = copy.stat().st_size

        show("bare DuckDB load", bare, megabytes, bare)
        if find_spec("chdb"):
            show("bare chdb load", *self.time(*BARE_LOAD, "chdb", exports, copy, before=copy.unlink), bare)
        show(
            "ingest",
            *self.time(*SPANHOUSE, "ingest", "--store", store, exports, before=lambda: self.start_from(None)),
            bare,
        )
        show("ingest, models and tests", *self.time(*build, exports, before=lambda: self.start_from(None)), bare)
        store_bytes = sum(path.stat().st_size for path in store.rglob("*"))
        self.time(*build, *days[:-1], before=lambda: self.start_from(None))
        store.rename(history)
        show("one more day", *self.time(*build, exports, before=lambda: self.start_from(history)), bare)
        show("nothing new", *self.time(*build, exports), bare)
        show("query on a mart", *self.time(*SPANHOUSE, "query", "--store", store, "from design_summary"), bare)
        click.echo(f"{'store':<28}{store_bytes / 1e6:8.1f} MB{store_bytes / bare_bytes:7.2f} x")

    def measure_history(self, days: list[Path]) -> None:
        """One more day on a tenth of the days, which is the unit, and then on all but the last."""
        store, history = self.folder / "warehouse", self.folder / "history"

        unit = 0.0
        for count in (len(days) // 10, len(days) - 1):
            subprocess.run([*SPANHOUSE, "build", "--store", history, *days[:count]], capture_output=True, check=True)
            seconds, megabytes = self.time(
                *SPANHOUSE, "build", "--store", store, days[count], before=lambda: self.start_from(history)
            )
            unit = unit or seconds
            show(f"one more day on {count}", seconds, megabytes, unit)

    def measure_small(self, exports: Path) -> None:
        """Here the time is start-up and planning, so the unit is importing the libraries."""
        store, model = self.folder / "warehouse", self.folder / "models" / "own.sql"
        (self.folder / "spanhouse.toml").touch()
        build, edits = (*SPANHOUSE, "build", "--store", store), itertools.count()
        imports, megabytes = self.time(*IMPORTS)

        def edit_model() -> None:
            model.parent.mkdir(exist_ok=True)
            model.write_text(f"{{{{ config(materialized='table') }}}} from {{{{ ref('runs') }}}} limit {next(edits)}")

        show("importing the libraries", imports, megabytes, imports)
        first_build = self.time(*build, exports, before=lambda: self.start_from(None))
        show("ingest, models and tests", *first_build, imports)
        show("one model edited", *self.time(*build, before=edit_model), imports)
        if dbt := shutil.which("dbt"):
            self.measure_dbt(dbt, imports)

    def measure_dbt(self, dbt: str, unit_seconds: float) -> None:
        """A first build, so that dbt keeps nothing from the one before."""
        peer = self.folder / "peer"
        models, tests = write_dbt_project(peer)

        def start_afresh() -> None:
            shutil.rmtree(peer / "target", ignore_errors=True)
            (self.folder / "peer.duckdb").unlink(missing_ok=True)

        timed = self.time(dbt, "build", "--project-dir", peer, "--profiles-dir", peer, before=start_afresh)
        show("dbt-duckdb, with no work", *timed, unit_seconds)
        click.echo(f"  on {models} empty models and {tests} tests")


@click.command()
@click.option("--days", type=click.IntRange(2), default=10, show_default=True)
@click.option("--runs", default=2000, show_default=True, help="A day, with prompts. Without, four times as many.")
@click.option("--turns", default=500, show_default=True, help="Of each of two long loops.")
@click.option("--history", is_flag=True, help="Time only a night on --days of history, and on ten times as many.")
@click.option("--repeats", type=click.IntRange(1), default=3, show_default=True)
def main(days: int, runs: int, turns: int, history: bool, repeats: int) -> None:
    if history:
        with tempfile.TemporaryDirectory() as folder:
            click.echo(f"{runs * 2:,} runs a day without prompts")
            Bench(Path(folder), repeats).measure_history(
                write_days(Path(folder) / "exports", 10 * days + 1, runs * 2, False)
            )
        return
    inputs: dict[str, Callable[[Path], list[Path]]] = {
        f"{days * runs:,} runs with prompts": lambda folder: write_days(folder, days, runs, True),
        f"{days * runs * 4:,} runs without prompts": lambda folder: write_days(folder, days, runs * 4, False),
        f"2 loops of {turns:,} turns": lambda folder: write_loops(folder, 2, turns),
    }
    for title, write in inputs.items():
        with tempfile.TemporaryDirectory() as folder:
            paths = write(Path(folder) / "exports")
            click.echo(f"\n{title}, {sum(path.stat().st_size for path in paths) / 1e6:,.0f} MB of OTLP/JSON")
            Bench(Path(folder), repeats).measure(paths)
    with tempfile.TemporaryDirectory() as folder:
        [path] = write_days(Path(folder) / "exports", 1, 12, True)
        click.echo("\n12 runs with prompts")
        Bench(Path(folder), repeats).measure_small(path)


if __name__ == "__main__":
    main()
