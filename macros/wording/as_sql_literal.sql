{#- SQL text for a value that is known only when the model runs. A value with characters that a terminal, a web page,
    Jinja or a $placeholder would change is spelt in hex. -#}
{% macro as_sql_literal(value) -%}
    case
        when {{ value }} is null then 'null'
        when regexp_matches({{ value }}, '[\pC\p{Zl}\p{Zp}\x{fffe}\x{ffff}{$]')
            then 'decode(from_hex(''' || hex({{ value }}) || '''))'
        else '''' || replace({{ value }}, '''', '''''') || ''''
    end
{%- endmacro %}
