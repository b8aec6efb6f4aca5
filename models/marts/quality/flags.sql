-- One row per run and flag that was raised in it, or that a label says should have been.
{{ config(materialized='table') }}

with verdicts as (
    select
        matches.trace_id,
        labels.flag_id,
        arg_max(labels.verdict, label_number) as verdict,
        arg_max(labels.kind, label_number) as kind
    from {{ ref('stg_labels') }} as labels
    inner join {{ ref('int_label_matches') }} as matches using (label_number)
    where labels.verdict is not null
    -- A missed case has no flag to name, so its kind stands for it.
    group by matches.trace_id, labels.flag_id, if(labels.flag_id is null, labels.kind, null)
)

select
    trace_id,
    flag_id,
    coalesce(raised.kind, verdicts.kind) as kind,
    raised.trace_id is not null as is_raised,
    raised.raised_by,
    raised.effect,
    verdicts.verdict,
    raised.gross_value,
    raised.changed
from {{ ref('int_flags') }} as raised
full join verdicts using (trace_id, flag_id)
where raised.trace_id is not null or verdicts.verdict = 'missed'
order by trace_id, flag_id, kind
