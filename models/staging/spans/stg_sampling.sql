-- One row per trace that a sampler marked with its threshold: the chance that it had of being kept.
-- A sampler keeps a trace if its 56 random bits are at least the threshold. `ot=th:c` is c0000000000000, so one in four.
{{ config(materialized='ephemeral') }}

with states as (
    select
        trace_id,
        max(nullif(regexp_extract(trace_state, '(?:^|,)\s*ot=(?:[^,]*;)?th:([0-9a-f]{1,14})', 1), '')) as threshold,
        max(nullif(regexp_extract(trace_state, '(?:^|,)\s*ot=(?:[^,]*;)?rv:([0-9a-f]{14})', 1), '')) as stated_bits
    from {{ ref('stg_spans') }}
    where trace_state is not null
    group by trace_id
)

select trace_id, {{ share_above('threshold') }} as sampling_probability, stated_bits
from states
where threshold is not null
