-- One row per design, stage, kind of block and tool: its part of the measured input. Each call's input is shared among
-- its blocks by characters, so a block is paid for in every call that carries it.
{{ config(materialized='table') }}
{%- set head_kinds = "('tool_definition', 'system')" %}

with calls as (
    select
        trace_id,
        stage,
        composition,
        input_chars,
        input_tokens,
        (input_cost_usd + cache_read_cost_usd + cache_write_cost_usd)::double as cost_usd,
        -- A cache holds the start of a prompt, so the tools and the system prompt get its price first.
        coalesce(list_sum([part.chars for part in composition if part.kind in {{ head_kinds }}]), 0) as head_chars,
        input_tokens * head_chars / input_chars as head_tokens,
        coalesce(cache_read_tokens, 0) as read_tokens,
        least(head_tokens, read_tokens) as read_head_tokens,
        cache_read_cost_usd * read_head_tokens / greatest(read_tokens, 1)
            + (input_cost_usd + cache_write_cost_usd) * (head_tokens - read_head_tokens) / greatest(input_tokens - read_tokens, 1)
            as head_cost_usd
    from {{ ref('llm_calls') }}
    where input_chars > 0
),

parts as (
    select
        * exclude (composition),
        part.chars / input_chars as share_of_call,
        if(
            part.kind in {{ head_kinds }},
            head_cost_usd * part.chars / head_chars,
            (cost_usd - head_cost_usd) * part.chars / (input_chars - head_chars)
        ) as avoidable_cost_usd
    from (select *, unnest(composition) as part from calls)
    where part.chars > 0
),

sums as (
    select
        workload,
        experiment,
        design,
        stage,
        part.kind as kind,
        part.tool as tool,
        count(*) as calls,
        sum(part.chars) as chars,
        round({{ total('parts.input_tokens * share_of_call') }})::bigint as input_tokens,
        {{ total('parts.cost_usd * share_of_call') }} as cost_usd,
        {{ total('avoidable_cost_usd') }} as avoidable_cost_usd
    from parts
    inner join {{ ref('windowed_runs') }} using (trace_id)
    group by all
)

select
    workload,
    experiment,
    design,
    stage,
    kind,
    tool,
    input_tokens,
    cost_usd,
    if(
        sum(input_tokens) over design > 0, input_tokens / sum(input_tokens) over design, chars / sum(chars) over design
    ) as share,
    avoidable_cost_usd,
    calls,
    chars
from sums
window design as (partition by workload, experiment, design)
order by workload, experiment, design, chars desc, stage, kind, tool
