{#- The part of this row's interval that lies beyond every interval before it. Summed, the length of their union. -#}
{% macro newly_covered_ns(start, end, partition_by) -%}
    greatest(({{ end }}) - greatest(({{ start }}), {{ latest_end_before(start, end, partition_by) }}), 0)
{%- endmacro %}
