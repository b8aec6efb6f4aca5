-- Failed runs, or the runs of one finding, as cases for a harness. Near-duplicates come once, the commonest first.
-- Vars: finding (an id or a kind), subject, size. The cases hold what your users wrote.
{%- set finding = var('finding', none) %}
{%- set subject = var('subject', none) %}
{%- set size = var('size', none) %}
{%- if subject is not none and finding is none %}
{{ fail("The var 'subject' chooses among findings, so give the var 'finding' too.") }}
{%- endif %}

with
{%- if finding is none %} chosen as (
    select trace_id, null::varchar as headline from {{ ref('windowed_runs') }} where not succeeded and {{ only_chosen() }}
),
{%- else %} named_findings as (
    select *
    from {{ ref('int_findings') }}
    where (id = {{ finding | string | literal }} or (kind = {{ finding | string | literal }} and is_present)) and {{ only_chosen() }}
        {%- if subject is not none %} and subject = {{ subject | string | literal }}{% endif %}
),

chosen as (
    select trace_id, arg_min(headline, rank) as headline
    from (select unnest(trace_ids) as trace_id, headline, rank from named_findings)
    group by trace_id
),
{%- endif %}

said as (
    -- What the user said. A later call's prompt that follows no reply was written by the program, for another stage.
    select
        *,
        count(*) filter (role = 'assistant') over (partition by trace_id, call_number order by position) as replies_before
    from {{ ref('int_blocks') }}
    semi join chosen using (trace_id)
    where direction = 'input'
    qualify kind = 'user'
        and (replies_before > 0 or call_number = min(call_number) filter (kind = 'user') over (partition by trace_id))
),

texts as (
    select trace_id, digest, text from {{ ref('int_texts') }} semi join chosen using (trace_id) where text != ''
),

requests as (
    -- The request is the last thing that the user had said when the run began. It may have several parts.
    select trace_id, string_agg(text, chr(10) order by position) as request
    from (
        select *
        from said
        inner join texts using (trace_id, digest)
        qualify rank() over (partition by trace_id order by call_number, replies_before desc) = 1
    )
    group by trace_id
),

dialogues as (
    select trace_id, list(text order by place) as user_messages
    from (select trace_id, digest, min((call_number, position)) as place from said group by all)
    inner join texts using (trace_id, digest)
    group by trace_id
),

errors as (
    select trace_id, arg_max(error, (end_ns, span_id)) as last_error
    from {{ ref('span_errors') }}
    semi join chosen using (trace_id)
    inner join {{ ref('spans') }} using (trace_id, span_id)
    where error != ''
    group by trace_id
),

suite_tasks as (
    -- A task that production ran only once is a ticket's number, which says nothing of how alike two runs are.
    select workload, experiment, task_id, true as is_suite_task
    from {{ ref('windowed_runs') }}
    group by workload, experiment, task_id
    having task_id is not null and (experiment != 'production' or count(distinct design) > 1 or count(trial) > 0)
),

cases as (
    select
        *,
        -- Ids and numbers, letter case, punctuation and courtesies do not make another case.
        trim(regexp_replace(
            regexp_replace(lower(array_to_string(user_messages, ' ')), '[\w.+-]+@[\w.-]+|[\w-]*\d[\w-]*', '0', 'g'),
            '([\pP\pZ\s]|\b(hi|hello|hey|please|thanks|thank you)\b)+', ' ', 'g'
        )) as wording,
        case
            when is_suite_task or (wording is null and task_id is not null) then ['task', task_id]
            when wording is null then ['run', trace_id]
            -- A later turn, such as "yes, do it", means something else in each conversation.
            else ['text', wording, if(turn > 1, conversation_key::varchar, '')]
        end as case_key
    from chosen
    inner join {{ ref('windowed_runs') }} using (trace_id)
    left join requests using (trace_id)
    left join dialogues using (trace_id)
    left join errors using (trace_id)
    left join {{ ref('int_turns') }} using (trace_id)
    left join suite_tasks using (workload, experiment, task_id)
)

select
    trace_id, workload, experiment, design, task_id, conversation_id, request, user_messages,
    concat_ws(
        '; ',
        headline,
        'class ' || failure_class,
        case when not has_root then 'no root span' when outcome is null then 'outcome unknown' else nullif(outcome, 'completed') end,
        'error ' || failure_type,
        if(score < {{ var('success_score') }}, format('score {:g}', score), null),
        'failed in stage ' || failure_stage
    ) as what_went_wrong,
    last_error,
    count(*) over same_case as similar_runs
from cases
window same_case as (partition by workload, experiment, case_key)
qualify row_number() over (same_case order by request is null, started_at desc, trace_id) = 1
{%- if finding is not none %}
union all by name
select error('No such finding names any run. Choose from: spanhouse findings')::varchar as trace_id
where not exists (from chosen)
{%- endif %}
order by similar_runs desc, workload, experiment, task_id, trace_id
{%- if size is not none %}
limit {{ size | literal }}
{%- endif %}
