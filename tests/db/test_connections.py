from spanhouse.db.connections import open_connection, run


def test_a_mean_has_the_same_last_digit_whatever_is_known_of_its_column():
    with open_connection() as connection:
        costs = "select range % 500 as run, (range * 7919 / 1e9)::decimal(38, 15) as usd from range(1500)"
        run(connection, f"create table costs as {costs}")
        means = "select run, count(*), avg(usd) from costs group by run order by run"
        without_nulls = run(connection, means)
        run(connection, "insert into costs values (500, null)")
        assert run(connection, means)[:500] == without_nulls
