import pytest

from spanhouse.db.volatility import is_volatile


@pytest.mark.parametrize(
    "sql",
    [
        "select get_current_timestamp()",
        "select TRANSACTION_TIMESTAMP ()",
        "select localtimestamp",
        "select uuidv7()",
        "from read_csv('look')",
        "from t join 'look.csv' using (id)",
        "from t, 'some/folder/*.parquet'",
        'from "look.csv.gz"',
        "from look.csv",
        "from catégories.csv",
    ],
)
def test_the_clock_chance_and_files_are_volatile(sql):
    assert is_volatile(sql)


@pytest.mark.parametrize(
    "sql", ["select 'now()' -- or random()", "select age, t.json from t", "from t where name = 'look.csv'"]
)
def test_words_that_only_look_so_are_not(sql):
    assert not is_volatile(sql)
