{#- The reason for finishing that a response states, at any depth of its JSON. A quotation mark inside a reply's text is
    escaped, so what the model wrote does not match. OpenAI's Responses API gives a status in place of a reason. -#}
{% macro finish_reason_in(document) -%}
    coalesce(
        nullif(regexp_extract(
            {{ document }},
            '(?:"(?:finish|stop|done)_?[rR]easons?":\s*\[?"|"incomplete_details":\s*\{\s*"reason":\s*"|Choice\(finish_reason='')([\w.-]+)',
            1
        ), ''),
        case when regexp_matches({{ document }}, '"object":\s*"response"') and regexp_matches({{ document }}, '"status":\s*"completed"')
            then if(regexp_matches({{ document }}, '"type":\s*"(function|custom_tool)_call"'), 'tool_call', 'stop')
        end
    )
{%- endmacro %}

{#- One word for a provider's reason, which is given in lower case. Of a list of reasons, the worst counts. -#}
{% macro as_finish_reason(said) -%}
    case
        when regexp_matches({{ said }}, 'length|max.?(output.?|completion.?)?tokens|token.?limit|context.window') then 'length'
        when regexp_matches({{ said }}, 'filter|safety|refusal|recitation|blocklist|prohibited|spii|guardrail|toxic') then 'content_filter'
        when regexp_matches({{ said }}, 'malformed|unexpected|too.many|incomplete') then 'other'
        when regexp_matches({{ said }}, 'tool|function') then 'tool_call'
        when regexp_matches({{ said }}, 'stop|end.?turn|complete|eos') then 'stop'
        when regexp_matches({{ said }}, '[a-z]') and not regexp_matches({{ said }}, 'null|none|unknown|unspecified') then 'other'
    end
{%- endmacro %}
