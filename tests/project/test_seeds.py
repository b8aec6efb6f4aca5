from datetime import date
from pathlib import Path

import pytest

from spanhouse.db.connections import open_connection, records
from spanhouse.errors import WarehouseError
from spanhouse.project.files import ProjectFile
from spanhouse.project.seeds import seed_model
from spanhouse.project.yaml_files import Entry

TYPES = {"is_silent": "boolean", "rework_minutes": "double"}


@pytest.fixture(scope="module")
def rows():
    with open_connection() as connection:

        def read(text, name="own", types=None):
            file = ProjectFile(Path(f"{name}.csv"), "", False, f"seeds/{name}.csv", text)
            return records(connection, seed_model(name, file, Entry({"column_types": Entry(types or {})}), None).sql)

        yield read


@pytest.mark.parametrize(
    "text",
    [
        "failure_class,is_silent,rework_minutes\nwrong,true,2.5\nslow,,\n",
        'failure_class, is_silent, rework_minutes\nwrong , TRUE, "2,5"\nslow, n/a, -',
        "Failure Class;Is silent;Rework-Minutes;\nwrong;1;2,5;\n;;;\nslow\n",
        "Classes, as of March\n\nfailure_class\tis_silent\trework_minutes\nwrong\tyes\t2.50\nslow\tNULL\t#N/A\n",
    ],
)
def test_every_way_of_saving_gives_the_same_rows(rows, text):
    assert rows(text, "failure_classes", TYPES) == [
        {"failure_class": "wrong", "is_silent": True, "rework_minutes": 2.5},
        {"failure_class": "slow", "is_silent": None, "rework_minutes": None},
    ]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "-20"], [1, -20]),
        (["007", "8"], ["007", "8"]),
        (["1,200", "2,5"], [1.2, 2.5]),
        (["1,200", "1,000.5"], [1200, 1000.5]),
        (["10.100.100.100", "it's {{ x }}"], ["10.100.100.100", "it's {{ x }}"]),
        (["02/04/2026", "13/04/2026"], [date(2026, 4, 2), date(2026, 4, 13)]),
        (["none", "-"], ["none", "-"]),
    ],
)
def test_a_column_has_the_type_and_convention_that_all_its_cells_fit(rows, cells, values):
    assert [row["value"] for row in rows("key;value\n" + "".join(f"k;{cell}\n" for cell in cells))] == values


def test_one_column_may_hold_a_delimiter(rows):
    assert [row["colour"] for row in rows("colour\nred\nblack; matt\n")] == ["red", "black; matt"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("failure_class,rework_minutes\na,2,5\n", ":2: the row has 3 cells and the header 2"),
        ("failure_class,rework_minutes\n\na,20 min\n", ":3: rework_minutes is '20 min', which is not of the type"),
        ("failure_class;rework_minutes\na;1.200\n", ":2: rework_minutes is '1.200', which could be 1.200 or 1200"),
        ("failure_class,since\na,02/04/2026\n", ":2: since is '02/04/2026', which could be 2026-02-04 or 2026-04-02"),
        ("failure_class,rework_mins\na,1\n", ":1: the column 'rework_mins' would not be read. Did you mean"),
        ('failure_class,severity\na,"high\nb,low\n', ":2: a quotation mark is never closed"),
        ("name,severity\na,high\n", ": there is no column 'failure_class'"),
        ("failure_class,rework_minutes\na,1\nTotal,1\n", ":3: the last row looks like a total"),
        ("failure_class,severity\n,high\n", ":2: failure_class is empty"),
        ("\n", " is empty"),
    ],
)
def test_an_error_names_the_seed_and_the_line(rows, text, message):
    with pytest.raises(WarehouseError, match=f"seeds/failure_classes.csv{message}"):
        rows(text, "failure_classes", TYPES)
