-- One row per pair of designs, in both orders, and metric, paired by task.
{{ config(materialized='view') }}

select workload, experiment, baseline, level as design, {{ comparison_columns() }}
from {{ ref('int_comparisons') }}
where kind = 'design'
