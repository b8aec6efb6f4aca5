{#- Whether something can be done about a row of `cache_misses`. Gemini's cache has no marker or key, and always misses
    now and then. -#}
{% macro can_be_helped() -%}
    coalesce(saving_usd > 0, case when cause = 'expired' then terms is null and idle_seconds_p50 <= 3600
        when terms = 'google' and cause in ('not_cached', 'unknown', 'opening_not_shared') then missed_tokens > stage_read_tokens
        else expired_calls is distinct from calls end)
{%- endmacro %}
