{#- The part of this row's interval that lies beyond every interval before it. Summed, the length of their union.
    The sum is the same however ties fall, so sets of intervals with the same starts share one sort. -#}
{% macro newly_covered_ns(start, end, partition_by) -%}
    greatest(({{ end }}) - greatest(({{ start }}), {{ latest_end_before(start, end, partition_by) }}), 0)
{%- endmacro %}
