-- One row per day on which runs started, design, weight, stage, kind of block and tool. A night adds only its own rows.
-- Each call's input is shared among its blocks by characters, so a block is paid for in every call that carries it.
{{ config(materialized='table', scope='day') }}
{%- set head_kinds = "('tool_definition', 'system', 'unlogged')" %}

with calls as (
    select
        trace_id,
        stage,
        -- What a log leaves out is a block of its own, known only by its tokens.
        if(unlogged_tokens > 0, list_append(composition, {kind: 'unlogged', tool: null, chars: 0}), composition) as composition,
        coalesce(unlogged_tokens / nullif(input_tokens, 0), 0) as unlogged_share,
        input_chars,
        input_tokens,
        (input_cost_usd + cache_read_cost_usd + cache_write_cost_usd)::double as cost_usd,
        -- A cache holds the start of a prompt, so the tools and the system prompt get its price first.
        coalesce(list_sum([block.chars for block in composition if block.kind in {{ head_kinds }}]), 0) as head_chars,
        unlogged_share + (1 - unlogged_share) * head_chars / input_chars as head_share,
        input_tokens * head_share as head_tokens,
        coalesce(cache_read_tokens, 0) as read_tokens,
        least(head_tokens, read_tokens) as read_head_tokens,
        cache_read_cost_usd * read_head_tokens / greatest(read_tokens, 1)
            + (input_cost_usd + cache_write_cost_usd) * (head_tokens - read_head_tokens) / greatest(input_tokens - read_tokens, 1)
            as head_cost_usd
    from {{ ref('llm_calls') }}
    where input_chars > 0
),

blocks as (
    select
        * exclude (composition),
        if(block.kind = 'unlogged', unlogged_share, (1 - unlogged_share) * block.chars / input_chars) as share_of_call,
        if(
            block.kind in {{ head_kinds }},
            head_cost_usd * share_of_call / head_share,
            (cost_usd - head_cost_usd) * block.chars / (input_chars - head_chars)
        ) as avoidable_cost_usd
    from (select *, unnest(composition) as block from calls)
    where share_of_call > 0
)

select
    {{ day_of_run() }} as day,
    workload,
    experiment,
    design,
    stage,
    block.kind as kind,
    block.tool as tool,
    sampling_weight,
    count(*) as calls,
    sum(block.chars) as chars,
    {{ total('blocks.input_tokens * share_of_call') }} as input_tokens,
    {{ total('blocks.cost_usd * share_of_call') }} as cost_usd,
    {{ total('avoidable_cost_usd') }} as avoidable_cost_usd
from blocks
inner join {{ ref('windowed_runs') }} using (trace_id)
group by all
order by day
