-- One row per factor, pair of its levels in both orders, and metric, averaged over the other factors.
{{ config(materialized='view') }}

select workload, experiment, subject as factor, baseline, level, {{ comparison_columns() }}
from {{ ref('int_comparisons') }}
where kind = 'factor'
