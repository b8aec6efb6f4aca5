-- One row per span that cannot be read as it lies: it came twice, or keeps attributes in JSON, events or log records.
-- The others are left where they are, so that their prompts are not copied.
{{ config(materialized='ephemeral') }}
{%- set containers = ['metadata', 'langfuse.observation.metadata', 'langfuse.trace.metadata', 'mlflow.chat.tokenUsage'] %}
{%- set attribute_events = [
    'gen_ai.client.inference.operation.details', 'gen_ai.content.prompt', 'gen_ai.content.completion', 'exception'
] %}

with logged as (
    select
        trace_id,
        span_id,
        list({
            time_ns: time_ns,
            name: name,
            attributes: case
                when starts_with(body, '{')
                    then coalesce(try(json_merge_patch(coalesce(attributes, '{}'), body))::varchar, attributes)
                else attributes
            end
        } order by time_ns, name, body, attributes) as events
    from {{ source('raw', 'events') }}
    where starts_with(name, 'gen_ai.') and name != 'gen_ai.evaluation.result'
    group by trace_id, span_id
),

needing_work as (
    select trace_id, span_id
    from {{ source('raw', 'spans') }}
    group by trace_id, span_id
    having count(*) > 1
        or bool_or(
            len(events) > 0 or list_has_any(map_keys(attributes), {{ containers | literal }} || ['mlflow.spanType'])
        )
    union all
    select trace_id, span_id from logged
),

copies as (
    select * exclude (load_id, loaded_at)
    from {{ source('raw', 'spans') }}
    semi join needing_work using (trace_id, span_id)
),

latest as (
    -- Never by load: the same spans must give the same answer in whatever order they came.
    select copies.* replace (
        list_concat(copies.events, logged.events) as events,
        -- Sent as OTLP, MLflow's values are still the JSON that it keeps them as.
        case when starts_with(attributes['mlflow.spanType'], '"') then map_from_entries([
            (
                entry.key, coalesce({{ json_text('entry.value', ['$']) }}, entry.value)
            ) for entry in map_entries(attributes)
        ]) else attributes end as attributes
    )
    from copies
    left join logged using (trace_id, span_id)
    qualify row_number() over (
        partition by trace_id, span_id order by end_ns desc, cardinality(copies.attributes) desc, md5(to_json(copies))
    ) = 1
),

documents as (
    select
        *,
        list_concat(
            [{% for key in containers %}{prefix: '{{ key }}.', json: attributes['{{ key }}']}{{ ', ' if not loop.last }}{% endfor %}],
            [
                {prefix: if(event.name = 'metadata', 'metadata.', ''), json: event.attributes}
                for event in events if event.name in {{ (attribute_events + ['metadata']) | literal }}
            ]
        ) as documents
    from latest
)

select
    * exclude (documents) replace (
        -- The patch that ends a LangSmith run need not repeat its name.
        coalesce(nullif(name, ''), {{ json_text('events[1].attributes', ['$."langsmith.trace.name"']) }}, name) as name,
        map_concat(
            list_reduce(
                [
                    map_from_entries([
                        (document.prefix || entry.key, entry.value)
                        for entry in map_entries(from_json(document.json, '"map(varchar, varchar)"'))
                    ])
                    for document in documents if json_valid(document.json)
                ],
                lambda unpacked, more: map_concat(unpacked, more),
                map {}::map(varchar, varchar)
            ),
            attributes
        ) as attributes
    )
from documents
