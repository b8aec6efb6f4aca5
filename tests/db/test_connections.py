from spanhouse.db.connections import columns_of, open_connection, run


def test_an_asof_join_never_compares_every_pair_of_rows():
    with open_connection() as connection:
        run(connection, "create table calls as select 1 as chain, range as moment from range(3)")
        join = "from calls asof join calls as earlier on calls.chain = earlier.chain and calls.moment > earlier.moment"
        [(_, plan)] = run(connection, f"explain (format json) {join}")
    assert ("ASOF_JOIN" in plan, "NESTED_LOOP_JOIN" in plan) == (True, False)


def test_columns_have_their_types_as_sql_spells_them():
    with open_connection() as connection:
        run(connection, """create table "a b" as select sum(1) as total, ['x'] as "Some Names" """)
        assert columns_of(connection, '"a b"') == {"total": "HUGEINT", "Some Names": "VARCHAR[]"}
