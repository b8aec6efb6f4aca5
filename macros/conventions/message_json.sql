{#- A message's content as JSON: a list of parts, where the text looks like one, or else the text itself. -#}
{% macro content_json(text) -%}
    case
        when regexp_matches(
            {{ text }},
            '^\[\s*\{\s*"(type|text|content|toolUse|toolResult|image|document|reasoningContent)"|^\{\s*"(parts|role)"'
        ) and json_valid({{ text }}) then {{ text }}
        else to_json({{ text }})::varchar
    end
{%- endmacro %}

{% macro system_message_json(text) -%}
    '[{"role":"system","content":' || {{ content_json(text) }} || '}]'
{%- endmacro %}

{% macro is_message_event(name) -%}
    regexp_matches({{ name }}, '^gen_ai\.(\w+\.message|choice)$')
{%- endmacro %}

{% macro has_flattened_messages(flattened) -%}
    coalesce(len([1 for entry in {{ flattened }} if regexp_matches(entry.key, '\.\d+\.(message\.|role|content)')]) > 0, false)
{%- endmacro %}
