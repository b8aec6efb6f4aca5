{#- One value of something that runs have, as "model `huge`", or as "one user" where the value is not a name. -#}
{% macro say_dimension(dimension, value) -%}
    {%- set kind = 'if(' ~ dimension ~ ' in ' ~ spend_dimensions() ~ ', ' ~ dimension ~ ', ' ~ say_name(dimension) ~ ')' -%}
    case
        when {{ is_named(dimension, value) }} then {{ kind }} || ' ' || {{ say_name(value) }}
        when {{ dimension }} in {{ spend_dimensions() }} then 'one ' || {{ dimension }}
        else 'one value of ' || {{ say_name(dimension) }}
    end
{%- endmacro %}

{#- A user's id, like any attribute, may come from an end user. -#}
{% macro is_named(dimension, value) -%}
    {{ looks_like_name(value, 'if(' ~ dimension ~ " in ('model', 'stage', 'design', 'release'), '', " ~ dimension ~ ')') }}
{%- endmacro %}
