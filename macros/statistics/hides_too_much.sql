{#- Whether so large a share of a sample has no value that a gate cannot keep its promise, which covers a loss from one
    in fifteen. A cost has no ceiling, so nothing bounds what those without one may hide. -#}
{% macro hides_too_much(unit, unmeasured_share) -%}
    ({{ unit }} != 'share' and {{ unmeasured_share }} > 1 / 15)
{%- endmacro %}
