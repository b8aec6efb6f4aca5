{#- Whether a tool's or a span's name says that it waits for a person. `ask_user` does, and `get_user` does not. -#}
{% macro names_a_wait_for_person(name) -%}
    {%- set names = [
        'ask.?(the.?)?(user|human|person|operator|follow.?up)\\w*',
        '(a?wait(ing)?|blocked|paused?).?(for|on)?.?(user|human|person|operator|approval|confirmation|permission|review)\\w*',
        '(request|ask.?for).?(approval|confirmation|permission|clarification)',
        '((get|request).?)?(user|human|manual).?(approval|confirmation|review)',
        '(get|request).?(user|human).?(input|feedback|help|assistance)',
        'human(.?(input|feedback|assistance|in.?the.?loop))?',
        'approval(.?wait)?',
        'exit.?plan.?mode'
    ] -%}
    regexp_matches({{ name }}, {{ ('(?i)(^|[. :]|__)(' ~ names | join('|') ~ ')$') | literal }})
{%- endmacro %}
