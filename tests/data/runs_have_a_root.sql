-- Over 5% of a design's runs lack their root span, so they have no outcome and count as not completed. A few are crashes
-- or are still running. Many mean that the root is not exported: flush the exporter, or widen the export's filter.
{{ config(severity='warn') }}

select workload, experiment, design, runs, rootless_share
from {{ ref('design_summary') }}
where rootless_share > 0.05
