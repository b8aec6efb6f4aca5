-- One row per design and stage: its context, its share of the cost, and what becomes of its output.
{{ config(materialized='table') }}
{%- set per_run = ['input_tokens', 'cache_read_tokens', 'uncached_duplicated_tokens'] %}

with runs as (
    select trace_id, workload, experiment, design, sampling_weight, cost_usd is not null as is_priced
    from {{ ref('windowed_runs') }}
),

calls as (
    select
        workload,
        experiment,
        design,
        stage,
        sum(requests) as calls,
        {{ weighted_ratio('summed_positions', 'parts.calls') }} as position,
        {%- for percent in [50, 95] %}
        {{ percentile_of_parts('input_sizes', percent / 100) }} as context_tokens_p{{ percent }},
        {%- endfor %}
        {%- for column in [
            'input_tokens', 'output_tokens', 'cache_read_tokens', 'measured_input_tokens', 'duplicated_tokens',
            'uncached_duplicated_tokens', 'cost_usd', 'duplicated_cost_usd', 'repeats', 'repeat_cost_usd'
        ] %}
        sum({{ column }}) as {{ column }},
        {%- endfor %}
        {%- for column in per_run + ['cost_usd'] %}
        {{ weighted_total(column) }} as estimated_{{ column }},
        {%- endfor %}
        {{ weighted_count(each='requests') }} as estimated_calls,
        {{ weighted_count(each='repeats') }} as estimated_repeats
    from {{ ref('int_call_parts') }} as parts
    group by workload, experiment, design, stage
),

outputs as (
    select
        workload,
        experiment,
        design,
        stage,
        count(*) as runs_with_output,
        {{ weighted_ratio('survived_chars', 'followed_chars') }} as survival,
        {{ weighted_ratio('restated_chars', 'preceded_chars') }} as restated
    from {{ ref('int_stage_outputs') }}
    inner join runs using (trace_id)
    group by workload, experiment, design, stage
),

designs as (
    select
        workload,
        experiment,
        design,
        count(*) as runs,
        count(*) filter (is_priced) as priced_runs,
        {{ is_evenly_sampled() }} as is_evenly_sampled,
        {{ weighted_count() }} as estimated_runs,
        {{ weighted_count('is_priced') }} as estimated_priced_runs
    from runs
    group by all
),

stages as (
    select
        *,
        sum(cost_usd) over design as design_cost_usd,
        sum(estimated_cost_usd) over design as estimated_design_usd,
        -- A stage that calls no model costs nothing, where the design's other stages are priced.
        coalesce(cost_usd, if(calls is null and design_cost_usd is not null, 0, null)) as stage_cost_usd,
        coalesce(estimated_cost_usd, stage_cost_usd) as estimated_stage_usd
    from calls
    full join outputs using (workload, experiment, design, stage)
    window design as (partition by workload, experiment, design)
)

select
    workload,
    experiment,
    design,
    stage,
    if(is_evenly_sampled, stage_cost_usd / nullif(design_cost_usd, 0), estimated_stage_usd / nullif(estimated_design_usd, 0))
        as cost_share,
    survival,
    restated,
    designs.runs,
    coalesce(runs_with_output, 0) as runs_with_output,
    coalesce(calls, 0) as calls,
    position,
    input_tokens,
    output_tokens,
    cache_read_tokens,
    context_tokens_p50,
    context_tokens_p95,
    measured_input_tokens,
    duplicated_tokens,
    uncached_duplicated_tokens,
    stage_cost_usd as cost_usd,
    if(is_evenly_sampled, stage_cost_usd / nullif(priced_runs, 0), estimated_stage_usd / nullif(estimated_priced_runs, 0))
        as cost_per_run_usd,
    duplicated_cost_usd,
    1 - priced_runs / designs.runs as unpriced_share,
    repeats,
    if(repeats = 0, 0, repeat_cost_usd) as repeat_cost_usd,
    {% for column in ['runs', 'calls', 'repeats'] + per_run %}estimated_{{ column }}{{ ', ' if not loop.last }}{% endfor %}
from stages
inner join designs using (workload, experiment, design)
order by workload, experiment, design, position, stage
