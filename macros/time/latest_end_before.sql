{#- How far the intervals before this row's reach. A row that starts at or after that begins a new island.
    With no `tie_break`, intervals that start together come in any order. -#}
{% macro latest_end_before(start, end, partition_by, tie_break=none) -%}
    max({{ end }}) over (
        partition by {{ partition_by | join(', ') }}
        order by {{ start }}{{ ', ' ~ end ~ ', ' ~ tie_break if tie_break }}
        rows between unbounded preceding and 1 preceding
    )
{%- endmacro %}
