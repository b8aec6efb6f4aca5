{#- From `ci_low`, `ci_high` and the metric's `better`. An interval that excludes 0 counts only if a test agrees. -#}
{% macro verdict(test_agrees) -%}
    case
        when (ci_low > 0 or ci_high < 0) and {{ test_agrees }}
            then if((ci_low > 0) = (better = 'higher'), 'better', 'worse')
        else 'none measurable'
    end
{%- endmacro %}
