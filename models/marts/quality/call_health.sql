-- One row per design, stage and model, with how its calls ended and how long they took.
{{ config(materialized='table') }}

select
    workload,
    experiment,
    design,
    stage,
    model,
    count(*) as calls,
    count(*) filter (is_error) as errors,
    {{ weighted_rate('is_error') }} as error_rate,
    {%- for kind in vocabulary.ERROR_KINDS %}
    {{ weighted_rate("error_kind = '" ~ kind ~ "'") }} as {{ kind }}_rate,
    {%- endfor %}
    count(finish_reason) as replies,
    count(*) filter (finish_reason = 'length') as truncated_replies,
    {{ weighted_count('finish_reason is not null') }} as estimated_replies,
    {%- for name, reason in [('stop', 'stop'), ('tool_call', 'tool_call'), ('length', 'length'), ('filtered', 'content_filter')] %}
    {{ weighted_count("finish_reason = '" ~ reason ~ "'") }} / nullif(estimated_replies, 0) as {{ name }}_rate,
    {%- endfor %}
    max(calls.output_tokens) filter (finish_reason = 'length') as truncated_tokens_max,
    {%- for column in ['duration_ms', 'first_token_ms'] %}
    {%- for percent in [50, 95] %}
    {{ weighted_percentile('if(is_error, null, ' ~ column ~ '::double)', percent / 100) }} as {{ column }}_p{{ percent }},
    {%- endfor %}
    {%- endfor %}
    max(context_share) as context_share_max
from {{ ref('llm_calls') }} as calls
inner join (select trace_id, workload, experiment, design, sampling_weight from {{ ref('windowed_runs') }}) using (trace_id)
group by workload, experiment, design, stage, model
order by workload, experiment, design, stage, model
