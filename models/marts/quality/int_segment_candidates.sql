-- One row per design, metric and value whose runs look far worse than the others, strongest first. `segments` tests them.
{{ config(materialized='ephemeral') }}
{%- set design = 'workload, experiment, design, metric' %}
{#- Keys that say who or where. Any other may hold a measure of the run, or have been set by its failure. #}
{%- set given_words = 'tenant|org|organi[sz]ation|company|customer|account|team|workspace|project|product|plan|tier|region|zone'
    ~ '|country|locale|language|channel|model|provider|class|release|version|environment|user|host|pod|shard|agent' %}
{%- set outcome_words = 'status|state|errors?|exception|fail(ed|ure)?|outcome|result|success(ful)?|succeeded|ok|passed|reason|exit'
    ~ '|finish(ed)?|completed?|resolved|resolution|escalated|verdict|score|rating|feedback|response|output|answer|final|last'
    ~ '|retry|retries|retried|attempts?|fallback|timeout|timed|duration|latency|elapsed|slow|sla|tokens|cost|count|steps|turns|calls|used' %}

with amounts as (
    select * from {{ ref('int_segment_runs') }}
),

traits as (
    select
        trace_id,
        unnest(map_keys(attributes) || [{% for pair in segment_columns().split() %}'{{ pair.split(':')[0] }}', {% endfor %}]) as key,
        unnest(map_values(attributes) || [{% for pair in segment_columns().split() %}
            {%- set key, column = pair.split(':') %}if(attributes['{{ key }}'] is null, {{ column }}, null), {% endfor %}]) as value
    from {{ ref('windowed_runs') }}
    semi join amounts using (trace_id)
),

wholes as (
    select {{ design }}, count(*) as all_runs, sum(sampling_weight) as all_weight, {{ total('amount * sampling_weight') }}::double as all_amount
    from amounts
    group by all
),

sums as (
    select {{ design }}, key, value, count(*) as runs, count_if(amounts.amount = 1) as failures,
        sum(sampling_weight) as weight, {{ total('amount * sampling_weight') }}::double as amount
    from traits
    inner join amounts using (trace_id)
    where value != ''
    group by all
    having runs >= {{ var('finding_min_count') }}
),

compared as (
    select *, amount / weight as mean, (all_amount - amount) / (all_weight - weight) as others_mean,
        count(*) over (partition by workload) as tests
    from sums
    inner join wholes using ({{ design }})
    where all_runs - runs >= {{ var('finding_min_count') }}
),

worse as (
    select
        *,
        regexp_replace(regexp_replace({{ metadata_key('key') }}, '^metadata\.', ''), '\s', '_', 'g') as name,
        lower(regexp_replace(regexp_replace(name, '([a-z])([A-Z])', '\1 \2', 'g'), '[._-]', ' ', 'g')) as words,
        regexp_matches(words, '\b({{ given_words }})( (id|name))?$') as is_given
    from compared
    where {{ is_far_worse('metric', 'mean', 'others_mean') }}
)

select
    {{ design }}, key, name, value, runs, failures, all_runs - runs as other_runs, weight, mean, others_mean, tests,
    row_number() over (
        partition by {{ design }}
        order by round((mean - others_mean) * sqrt(weight * (all_weight - weight) / all_weight), 6) desc,
            is_given desc, ends_with(words, ' id'), length(key), key, value
    ) as place
from worse
where key in ({% for pair in segment_columns().split() %}'{{ pair.split(':')[0] }}', {% endfor %}) or (
    -- What a convention defines is a fact of the run, a count or a result, unless it names who did the work.
    key not in (select key from ({{ known_keys('worse') }}) where field not in ('agent_name', 'graph_agent', 'function_id', 'provider'))
    and not regexp_matches(words, '\b({{ outcome_words }})\b')
    and (is_given or not (
        (metric = 'failure_rate' and mean > {{ var('segment_max_failure_rate') }})
        or (try_cast(value as double) is not null and not ends_with(words, ' id'))
    ))
)
qualify place <= {{ var('segment_max_candidates') }}
