{#- The metric's `gate_sample`, or twice that for an amount whose standard deviation is over two thirds of its mean.
    Where tasks differ so much in size, a rare loss is mostly in the few large ones, which a small sample misses. -#}
{% macro sample_for_gate(spread, mean) -%}
    if(unit != 'share' and 3 * {{ spread }} > 2 * {{ mean }}, 2 * gate_sample, gate_sample)
{%- endmacro %}
