{#- For lists of keys and their values, where a key that is given twice keeps its first place and its last value.
    They are far quicker than map_concat. -#}
{% macro keys_once(keys, has_repeat) -%}
    if(not {{ has_repeat }}, {{ keys }}, [key for key, place in {{ keys }} if list_position({{ keys }}, key) = place])
{%- endmacro %}

{% macro last_values(keys, values, has_repeat) -%}
    if(not {{ has_repeat }}, {{ values }}, [{{ values }}[-list_position(list_reverse({{ keys }}), key)] for key in {{ keys_once(keys, has_repeat) }}])
{%- endmacro %}
