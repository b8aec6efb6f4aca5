-- One row per class of task, pair of designs in both orders, and metric that is a mean.
{{ config(materialized='view') }}

select workload, experiment, subject as task_class, baseline, level as design, {{ comparison_columns() }}
from {{ ref('int_comparisons') }}
where kind = 'class'
