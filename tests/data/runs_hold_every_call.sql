-- Every call belongs to a run, once.
with totals as (
    select
        (select coalesce(sum(requests), 0) from {{ ref('int_distinct_calls') }} where not is_judge) as calls,
        (select coalesce(sum(model_calls), 0) from {{ ref('runs') }}) as calls_in_runs
)

select * from totals where calls != calls_in_runs
