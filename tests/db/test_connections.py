from spanhouse.db.connections import open_connection, run


def test_a_mean_has_the_same_last_digit_whatever_is_known_of_its_column():
    with open_connection() as connection:
        run(
            connection,
            "create table costs as select range % 500 as run, (range / 1e6)::decimal(38, 15) as usd from range(1500)",
        )
        means = "select run, avg(usd) from costs group by run having run >= 0 order by run"
        without_nulls = run(connection, means)
        run(connection, "insert into costs values (-1, null)")
        assert run(connection, means) == without_nulls
