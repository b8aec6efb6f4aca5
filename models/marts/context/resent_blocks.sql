-- One row per design and kind of block that is sent whole to several stages, by where it enters and how many get it.
{{ config(materialized='table') }}

select
    workload,
    experiment,
    design,
    blocks.first_stage,
    blocks.kind,
    blocks.stages,
    count(*) as runs,
    sum(blocks.blocks) as blocks,
    {{ weighted_ratio('blocks.chars', 'blocks.blocks') }} as mean_chars,
    sum(blocks.resent_chars) as resent_chars
from {{ ref('int_resent_blocks') }} as blocks
inner join {{ ref('windowed_runs') }} using (trace_id)
group by workload, experiment, design, blocks.first_stage, blocks.kind, blocks.stages
order by workload, experiment, design, resent_chars desc, first_stage, kind, stages
