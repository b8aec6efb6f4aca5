-- One row per run and stage that gave an output, with how much of it the stages on either side also gave.
{{ config(materialized='per_trace') }}

with visits as (
    select trace_id, stage, end_ns, span_id, if({{ is_withheld('output') }}, null, output) as output
    from {{ ref('int_stage_visits') }} as visits
    where not is_wrapper and trace_id in (select trace_id from {{ ref('int_stage_visits') }} where output is not null)
        -- A stage with no call and no output is passed over. One whose output was not captured is a gap.
        and (output is not null or (trace_id, stage) in (select (trace_id, stage) from {{ ref('int_trace_calls') }}))
),

turns as (
    select *, stage is distinct from lag(stage) over in_order as is_first, row_number() over in_order as turn
    from visits
    window in_order as (partition by trace_id order by end_ns, span_id)
),

handed_on as (
    -- One loop is one stage, and so are workers side by side: what its turns in a row give is one output.
    select trace_id, stage, first_turn, string_agg(output, '' order by turn) as output
    from (select *, max(turn) filter (is_first) over (partition by trace_id order by turn) as first_turn from turns)
    group by trace_id, stage, first_turn
),

neighbours as (
    select
        trace_id,
        stage,
        first_turn,
        length(output) as chars,
        output,
        lead(output) over (partition by trace_id order by first_turn) as next_output
    from handed_on
),

compared as (
    -- Sent as own, next, own: the second then shows what the next restates, and the third what survives in it.
    select
        * exclude (output, next_output),
        case when output is not null and next_output is not null then repeated_chars(
            [{key: hash(output), text: output}, {key: hash(next_output), text: next_output}],
            [
                {key: hash(output), call: 1, stage: 1},
                {key: hash(next_output), call: 2, stage: 2},
                {key: hash(output), call: 3, stage: 1}
            ],
            {{ var('shingle_chars') }}
        ) end as repeated
    from neighbours
),

shared as (
    select
        trace_id,
        stage,
        chars,
        repeated[3].elsewhere as survived,
        lag(repeated[2].elsewhere) over (partition by trace_id order by first_turn) as restated
    from compared
)

select
    trace_id,
    stage,
    sum(chars) as output_chars,
    sum(chars) filter (survived is not null) as followed_chars,
    sum(survived) as survived_chars,
    sum(chars) filter (restated is not null) as preceded_chars,
    sum(restated) as restated_chars
from shared
where chars is not null
group by trace_id, stage
