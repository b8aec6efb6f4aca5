-- One row per design, pair of labellers and column that both filled in for the same runs.
{{ config(materialized='table') }}

with cells as (
    select matches.trace_id, label_number, labeller, flag_id, unnest(map_entries(cells), recursive := true)
    from {{ ref('stg_labels') }}
    inner join {{ ref('int_label_matches') }} as matches using (label_number)
    where labeller is not null
),

opinions as (
    select
        trace_id,
        coalesce(flag_id, '') as flag_id,
        labeller,
        key as field,
        lower(arg_max(value, label_number)) as value
    from cells
    where key in ('score', 'outcome', 'class', 'failure_class', 'failure_stage', 'blame', 'verdict')
    group by trace_id, flag_id, labeller, key
),

pairs as (
    select
        workload,
        experiment,
        design,
        field,
        one.labeller,
        other.labeller as other_labeller,
        one.value,
        other.value as other_value
    from opinions as one
    inner join opinions as other using (trace_id, flag_id, field)
    inner join {{ ref('windowed_runs') }} using (trace_id)
    where one.labeller < other.labeller
),

counts as (
    select
        * exclude (value, other_value),
        count(*) as items,
        count(*) filter (value = other_value) as agreed,
        histogram(value) as own,
        histogram(other_value) as others
    from pairs
    group by all
),

chances as (
    select
        *,
        list_sum(
            [entry.value * coalesce(others[entry.key], 0) for entry in map_entries(own)]
        ) / items / items as by_chance
    from counts
)

select
    workload,
    experiment,
    design,
    field,
    labeller,
    other_labeller,
    items,
    agreed,
    agreed / items as agreement_rate,
    {{ safe_divide('agreed / items - by_chance', '1 - by_chance') }} as kappa
from chances
order by workload, experiment, design, field, labeller, other_labeller
