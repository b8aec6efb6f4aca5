-- One row per span that cannot be read as it lies: it came twice, or keeps attributes in JSON, events or log records.
-- The others are left where they are, so that their prompts are not copied.
{{ config(materialized='ephemeral') }}
{%- set containers = ['metadata', 'langfuse.observation.metadata', 'langfuse.trace.metadata', 'mlflow.chat.tokenUsage'] %}
{%- set attribute_events = [
    'gen_ai.client.inference.operation.details', 'gen_ai.content.prompt', 'gen_ai.content.completion', 'exception',
    'metadata'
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
    select trace_id, span_id, count(*) > 1 as has_copies
    from {{ source('raw', 'spans') }}
    left join (select trace_id, span_id, true as is_logged from logged) using (trace_id, span_id)
    group by trace_id, span_id
    having has_copies or bool_or(
        is_logged
        or list_has_any([event.name for event in events], {{ attribute_events | literal }})
        or list_has_any(map_keys(attributes), {{ containers | literal }} || ['mlflow.spanType'])
    )
),

copies as (
    select * exclude (load_id, loaded_at)
    from {{ source('raw', 'spans') }}
    semi join (select * from needing_work where has_copies) using (trace_id, span_id)
),

latest as (
    -- Never by load: the same spans must give the same answer in whatever order they came.
    select * from copies
    qualify row_number() over (
        partition by trace_id, span_id order by end_ns desc, cardinality(attributes) desc, md5(to_json(copies))
    ) = 1
    union all
    select * exclude (load_id, loaded_at)
    from {{ source('raw', 'spans') }}
    semi join (select * from needing_work where not has_copies) using (trace_id, span_id)
),

joined as (
    select latest.* replace (
        list_concat(latest.events, logged.events) as events,
        -- Sent as OTLP, MLflow's values are still the JSON that it keeps them as.
        case when starts_with(attributes['mlflow.spanType'], '"') then map_from_entries([
            (
                entry.key, coalesce({{ json_text('entry.value', ['$']) }}, entry.value)
            ) for entry in map_entries(attributes)
        ]) else attributes end as attributes
    )
    from latest
    left join logged using (trace_id, span_id)
),

documents as (
    select
        *,
        list_concat(
            [{% for key in containers %}{prefix: '{{ key }}.', json: attributes['{{ key }}']}{{ ', ' if not loop.last }}{% endfor %}],
            [
                {prefix: if(event.name = 'metadata', 'metadata.', ''), json: event.attributes}
                for event in events if event.name in {{ attribute_events | literal }}
            ]
        ) as documents
    from joined
),

unpacked as (
    select
        * exclude (documents),
        list_concat(
            flatten([
                [
                    {key: document.prefix || entry.key, value: entry.value}
                    for entry in map_entries(from_json(document.json, '"map(varchar, varchar)"'))
                ]
                for document in documents if json_valid(document.json)
            ]),
            map_entries(attributes)
        ) as entries
    from documents
),

keyed as (
    select *, [entry.key for entry in entries] as keys from unpacked
)

select
    * exclude (entries, keys) replace (
        -- The patch that ends a LangSmith run need not repeat its name.
        coalesce(nullif(name, ''), {{ json_text('events[1].attributes', ['$."langsmith.trace.name"']) }}, name) as name,
        case
            when len(entries) = cardinality(attributes) then attributes
            when list_unique(keys) = len(keys) then map_from_entries(entries)
            -- A key that is given twice keeps its first place and its last value, so the span's own value wins.
            else map_from_entries([
                (key, entries[-list_position(list_reverse(keys), key)].value) for key, place in keys if list_position(keys, key) = place
            ])
        end as attributes
    )
from keyed
