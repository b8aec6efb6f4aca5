-- One row per design, stage and model, with how its calls ended and how long they took.
{{ config(materialized='table') }}

select
    workload,
    experiment,
    design,
    stage,
    model,
    sum(calls)::bigint as calls,
    sum(if(is_error, calls, 0))::bigint as errors,
    {{ weighted_count('is_error', 'calls') }} / {{ weighted_count(each='calls') }} as error_rate,
    {%- for kind in vocabulary.ERROR_KINDS %}
    {{ weighted_count("error_kind = '" ~ kind ~ "'", 'calls') }} / {{ weighted_count(each='calls') }} as {{ kind }}_rate,
    {%- endfor %}
    sum(if(finish_reason is null, 0, calls))::bigint as replies,
    sum(if(finish_reason = 'length', calls, 0))::bigint as truncated_replies,
    {{ weighted_count('finish_reason is not null', 'calls') }} as estimated_replies,
    {%- for name, reason in [('stop', 'stop'), ('tool_call', 'tool_call'), ('length', 'length'), ('filtered', 'content_filter')] %}
    {{ weighted_count("finish_reason = '" ~ reason ~ "'", 'calls') }} / nullif(estimated_replies, 0) as {{ name }}_rate,
    {%- endfor %}
    max(output_tokens_max) filter (finish_reason = 'length') as truncated_tokens_max,
    {%- for column in ['duration_ms', 'first_token_ms'] %}
    {%- for percent in [50, 95] %}
    {{ percentile_of_parts('all_' ~ column ~ '::double[]', percent / 100) }} as {{ column }}_p{{ percent }},
    {%- endfor %}
    {%- endfor %}
    max(context_share_max) as context_share_max
from {{ ref('int_call_parts') }}
group by workload, experiment, design, stage, model
order by workload, experiment, design, stage, model
