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

{#- An evaluation's `value` and `label`, as the columns `number` and `word`. -#}
{% macro number_and_word() -%}
    coalesce(try_cast(replace(value, ',', '.') as double), try_cast(value as boolean)::double) as number,
    coalesce(label, if(number is null, value, null)) as word
{%- endmacro %}

{#- The score from 0 to 1 of an evaluation with a `name`, a `number` and a `word`. -#}
{% macro evaluation_score() -%}
    case
        when {{ is_better_when_low('name') }} and not {{ is_configured_score('name') }} then 1 - {{ as_score('number::varchar') }}
        else {{ scaled_score('name', 'coalesce(number::varchar, word)') }}
    end::decimal(18, 12)
{%- endmacro %}

{% macro may_be_the_score(name) -%}
    {%- if var('score_name') -%}
    {{ score_key(name) }} = {{ score_key(var('score_name') | literal) }}
    {%- else -%}
    ({{ is_configured_score(name) }} or not {{ is_better_when_low(name) }})
    {%- endif %}
{%- endmacro %}
