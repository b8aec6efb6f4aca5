{#- One row per run and thing that can regress. Each is a rate, hits over trials, of which less is better.
    `runs` names some rows of `windowed_runs`. -#}
{% macro run_measures(runs) -%}
    with steps as (
        select trace_id, 'tool' as step, tool as subject, is_error, duration_ns from {{ ref('int_tool_rows') }}
        where not is_handoff and is_declined is not true
        union all
        select trace_id, 'model', model, is_error, end_ns - start_ns from {{ ref('int_distinct_calls') }} where not is_judge
    ),

    by_step as (
        select
            trace_id, started_at, workload, sampling_weight, has_root, step, subject,
            count(*) as calls,
            count(*) filter (is_error) as errors,
            -- A call that fails at once is not a quick one.
            count(duration_ns) filter (is_error is not true) as timed_calls,
            sum(duration_ns) filter (is_error is not true) / 1e9 as seconds
        from steps
        inner join {{ runs }} using (trace_id)
        where subject is not null
        group by all
    ),

    measures as (
        select
            trace_id, started_at, workload, sampling_weight, has_root,
            unnest(['failure_rate', 'score', 'cost_per_run', 'latency']) as measure,
            unnest([null, score_name, null, null]) as subject,
            -- Labels come late, so they are kept out of the failure rate. A crash is counted there, and not as a score of 0.
            unnest([
                if(outcome = 'paused', null, {{ is_crash('outcome') }}::integer), if(outcome = 'completed', 1 - score, null), cost_usd, wall_seconds
            ]::double[]) as hits,
            1 as trials
        from {{ runs }}
        union all
        select
            trace_id, started_at, workload, sampling_weight, has_root,
            step || unnest(['_errors', '_time']), subject, unnest([errors, seconds]), unnest([calls, timed_calls])
        from by_step
    )

    select * exclude (started_at), {{ day_of_run() }} as day
    from measures
    where hits >= 0 and trials > 0
{%- endmacro %}
