{#- The words of span_roles for one of the things that it `matches`, in lower case and each once. -#}
{% macro listed_roles(matches) -%}
    (select lower(value) as word, min(role) as role from {{ ref('span_roles') }} where matches = '{{ matches }}' group by word)
{%- endmacro %}

{#- What a tool is, given the role that listed_roles('tool') has for its name. -#}
{% macro tool_role(tool, listed_role, arguments='null') -%}
    if({{ is_handoff_tool(tool, arguments) }}, 'handoff', coalesce({{ listed_role }}, 'tool'))
{%- endmacro %}
