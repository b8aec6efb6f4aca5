"""Ranks the findings of a split together. Each part has ranked its own, whatever the others have at stake."""

from spanhouse.answers.tables import Row, rows_if_published
from spanhouse.store.views import Views

# The order of `int_findings`, over the rows of every part. A test holds the two to the same result.
ORDER = """
    with staked as (
        select id, experiment, rank, ranked_by, for_report.tier as tier, for_report.stake as stake,
            row_number() over (partition by tier, workload, kind order by stake desc, rank, experiment) > 1 as is_repeat
        from int_findings
        where is_present
    )
    select id, experiment
    from staked
    order by tier, is_repeat, ranked_by is null,
        row_number() over (partition by tier, is_repeat, ranked_by order by stake desc, rank, experiment),
        ranked_by desc"""


def ranked_together(views: Views, findings: list[Row]) -> list[Row]:
    rows = rows_if_published(views, "int_findings", "for_report", ORDER)
    places = {(row["id"], row["experiment"]): place for place, row in enumerate(rows)}
    return sorted(findings, key=lambda found: places.get((found["id"], found["experiment"]), len(places)))
