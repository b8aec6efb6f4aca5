{#- One row per `key` of a relation and alias that matches it, as it is or without a framework's prefix for metadata. -#}
{% macro known_keys(keys) -%}
    select
        keys.key,
        -- A factor's name is the rest of its key.
        if(aliases.field = 'run.factor', keys.bare_key, aliases.field) as field,
        aliases.priority,
        aliases.is_apart
    from (select key, {{ metadata_key('key') }} as bare_key from (select distinct key from {{ keys }})) as keys
    inner join {{ ref('stg_aliases') }} as aliases
        on {{ matches_alias('keys.key', 'aliases.key') }} or {{ matches_alias('keys.bare_key', 'aliases.key') }}
{%- endmacro %}
