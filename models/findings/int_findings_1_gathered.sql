-- One row per row of every model whose name starts with finding_, with its columns in their types, and its id.
{{ config(materialized='ephemeral') }}
{%- set texts = [
    'workload', 'experiment', 'design', 'baseline', 'subject', 'headline', 'advice', 'uncertainty', 'chart', 'query',
    'paid_by', 'stake_is', 'rate_of'
] %}
{%- set numbers = ['figure', 'ci_low', 'ci_high', 'cost_usd', 'risk_runs'] %}
{%- set dates = ['first_seen', 'last_seen', 'ends_on'] %}
{%- set others = ['kind', 'id_key', 'example_trace_ids', 'is_recent_change', 'symptom_level'] %}

with gathered as (
    -- No row, but every column, so that a model need give only a headline.
    select null::varchar as finding_model{% for column in texts + numbers + dates + others %}, null as {{ column }}{% endfor %}
    where false
    {%- for model in model_names if model.startswith('finding_') %}
    union all by name
    select '{{ model.removeprefix('finding_') }}' as finding_model, * replace (headline::varchar as headline)
    from {{ ref(model) }}
    {%- endfor %}
),

typed as (
    select
        {%- for column in texts %}
        {{ column }}::varchar as {{ column }},
        {%- endfor %}
        {%- for column in numbers %}
        if(isfinite(try_cast({{ column }} as double)), try_cast({{ column }} as double), null) as {{ column }},
        {%- endfor %}
        {%- for column in dates %}
        try_cast({{ column }} as date) as {{ column }},
        {%- endfor %}
        coalesce(example_trace_ids::varchar[], []) as trace_ids,
        coalesce(try_cast(is_recent_change as boolean), false) as is_recent_change,
        try_cast(symptom_level as integer) as symptom_level,
        coalesce(kind::varchar, finding_model) as kind,
        finding_model,
        {{ finding_id('finding_model', "coalesce(id_key::varchar, concat_ws(' ', gathered.kind, subject, baseline))") }} as shared_id
    from gathered
    where headline is not null
)

select
    * exclude (shared_id),
    -- A project's model may give two rows that only their words tell apart.
    concat(shared_id, '-' || nullif(row_number() over (partition by shared_id order by headline, figure, query), 1)) as id
from typed
