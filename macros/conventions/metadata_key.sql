{#- Each framework puts a caller's metadata on its spans under a prefix of its own. This gives the key as
    `metadata.KEY` whatever the prefix, and one of ours, such as `run.design`, bare. -#}
{% macro metadata_key(key) -%}
    {%- set prefixes = [
        'metadata', 'ai.telemetry.metadata', 'ai.settings.context', 'traceloop.association.properties',
        'ioa_observe.association.properties', 'langfuse.trace.metadata', 'langfuse.observation.metadata',
        'langsmith.metadata', 'litellm.metadata', 'pydantic_ai.run.metadata', 'mlflow.traceTag',
        'trace.metadata', 'span.metadata'
    ] -%}
    regexp_replace(
        regexp_replace({{ key }}, '^({{ prefixes | join('|') | replace('.', '\\.') }})\.', 'metadata.'),
        '^metadata\.run\.',
        'run.'
    )
{%- endmacro %}
