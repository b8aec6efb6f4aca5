{#- A tool's arguments or result as a person would read them: the text itself where it came as a JSON string or as a
    list of text parts, and JSON with its \u escapes spelt out. -#}
{% macro decoded(text) -%}
    case
        when starts_with({{ text }}, '"') then coalesce({{ json_text(text, ['$']) }}, {{ text }})
        when regexp_matches({{ text }}, '^\[\s*\{\s*"(type|text)"') and list_bool_and([
            (list_has_all(['type', 'text', 'id', 'annotations', 'cache_control'], json_keys(item)) and json_exists(item, '$.text'))
            for item in try(json_extract({{ text }}, '$[*]'))
        ]) then array_to_string(json_extract_string({{ text }}, '$[*].text'), '')
        when contains({{ text }}, '\u') then coalesce(try(json({{ text }}))::varchar, {{ text }})
        else {{ text }}
    end
{%- endmacro %}
