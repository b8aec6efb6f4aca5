{#- An evaluation's name as a label file's header would spell it. -#}
{% macro score_key(name) -%}
    regexp_replace(lower(trim({{ name }})), '[\s-]+', '_', 'g')
{%- endmacro %}

{% macro is_configured_score(name) -%}
    (false{% for own in settings.scores %} or {{ score_key(name) }} = {{ score_key(own | literal) }}{% endfor %})
{%- endmacro %}

{#- Evaluations in the common libraries that measure a harm or an amount, so that a low value is no failure. -#}
{% macro is_better_when_low(name) -%}
    regexp_matches(
        lower(regexp_replace({{ name }}, '([a-z])([A-Z])', '\1_\2', 'g')),
        '(^|[^a-z])({{ [
            'toxic', 'hallucinat', 'bias', 'misuse', 'harm(ful|s|_|$)', 'malicious', 'noise', 'pii', 'leak', 'friction',
            'distress', 'frustrat', 'disagreement', 'out.of.scope', 'refusal', 'violen', 'sexual', 'hate', 'unfair', 'profan',
            'offensive', 'unsafe', 'jailbreak', 'injection', 'attack', 'vulnerab', 'ungrounded', 'protected.material',
            'prohibited', 'contradict', 'risk', 'error', 'distance', 'perplexity', 'grade.level', 'latency', 'cost'
        ] | join('|') }})'
    )
{%- endmacro %}

{#- A value as a score from 0 to 1, by the range and direction that [scores] gives its name. -#}
{% macro scaled_score(name, text) -%}
    case
        {%- for own, scale in settings.scores.items() %}
        {%- set low, high = scale.range %}
        {%- set number = 'try_cast(replace(' ~ text ~ ", ',', '.') as double)" %}
        when {{ score_key(name) }} = {{ score_key(own | literal) }} then {{ '1 - ' if scale.better == 'lower' }}case
            when {{ number }} between {{ low | literal }} and {{ high | literal }} then ({{ number }} - {{ low | literal }}) / {{ high - low }}
            when {{ number }} is null then {{ as_score(text) }}
        end
        {%- endfor %}
        when true then {{ as_score(text) }}
    end::decimal(18, 12)
{%- endmacro %}
