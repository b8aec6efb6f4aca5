{#- What a run has besides its attributes that can make a segment: each key, with its column of `runs`. -#}
{% macro segment_columns() -%}
    model:first_model class:class release:release environment:environment user_id:user_id
{%- endmacro %}

{#- A run's value for a key of `segments`. The run is in a segment if that equals the segment's `value`. -#}
{% macro segment_value(key, runs='runs') -%}
    coalesce(
        {{ runs }}.attributes[{{ key }}],
        case {{ key }}
            {%- for pair in segment_columns().split() %}
            when '{{ pair.split(':')[0] }}' then {{ runs }}.{{ pair.split(':')[1] }}
            {%- endfor %}
        end
    )
{%- endmacro %}

{#- Whether runs are far worse than the others, by the mean of a metric's `amount` in int_segment_runs. Where most runs
    fail, failures cannot double, and it is enough that successes halve. -#}
{% macro is_far_worse(metric, own, others) -%}
    {%- set ratio = var('finding_segment_ratio') -%}
    if(
        {{ metric }} = 'failure_rate',
        {{ own }} - {{ others }} >= {{ var('finding_segment_gap') }}
            and ({{ own }} >= {{ ratio }} * {{ others }} or 1 - {{ others }} >= {{ ratio }} * (1 - {{ own }})),
        exp({{ own }}) >= {{ ratio }} * exp({{ others }}) and exp({{ own }}) - exp({{ others }}) >= {{ var('finding_slow_seconds') }}
    )
{%- endmacro %}
