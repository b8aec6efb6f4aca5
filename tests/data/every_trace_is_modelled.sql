-- A trace that slicing lost, or kept after it was erased, would change every figure without a sign.
with loaded as (
    select distinct trace_id from {{ source('raw', 'spans') }}
)

select trace_id
from loaded
full join {{ ref('int_traces') }} as modelled using (trace_id)
where loaded.trace_id is null or (
    -- One that is too large for the memory has a warning of its own.
    modelled.trace_id is null and list_contains(getvariable('left_out')::varchar[], md5(loaded.trace_id)) is not true
)
