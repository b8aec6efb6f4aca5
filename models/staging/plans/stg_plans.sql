-- One row per span that gave a plan, with its steps where they are known and always their number.
{{ config(materialized='ephemeral') }}
{%- set todo_tools = ['write_todos', 'todowrite', 'todo_write', 'update_todos', 'update_todo_list', 'update_plan'] %}

with spans as (
    select * from {{ ref('stg_spans') }}
),

replies as (
    select * from {{ ref('stg_replies') }}
),

declared as (
    select
        trace_id,
        span_key,
        {{ json_list('plan_steps', ['$']) }} as steps,
        coalesce(len(steps), try_cast(plan_steps as usmallint)) as length
    from spans
    where plan_steps is not null
),

home_made as (
    select trace_id, span_key, null::varchar[] as steps from spans where false
    {%- for plan in settings.plans %}
    union all
    select spans.trace_id, spans.span_key, {{ json_list(
        'plan_text' if 'attribute' in plan else unfenced(
            "coalesce(if(spans.role = 'llm', null, span_output), last_reply.reply)"
        ),
        [plan.path]
    ) }}
    from spans
    left join lateral (
        select arg_max(replies.reply, (calls.end_ns, calls.span_id)) as reply
        from spans as calls
        inner join replies using (trace_id, span_key)
        where calls.trace_id = spans.trace_id and spans.span_key in (calls.span_key, calls.parent_span_key)
    ) as last_reply on true
    where spans.name = {{ plan.span | literal }}
    {%- endfor %}
),

graph_nodes as (
    select
        trace_id,
        span_key,
        name,
        {{ json_list('span_output', ['$.plan.steps', '$.plan', '$.update.plan']) }} as steps
    from spans
    where is_graph_node and contains(span_output, '"plan"')
),

in_replies as (
    select
        trace_id,
        span_key,
        case
            -- Google ADK
            when contains(reply, 'PLANNING*/')
                then {{ numbered_lines(
                    "regexp_extract(reply, '(?s)/\\*(?:RE)?PLANNING\\*/(.*?)(?:/\\*[A-Z_]+\\*/|$)', 1)"
                ) }}
            -- smolagents. Its survey of facts, before the plan, has numbered lines too.
            when regexp_matches(concat(request_parameters, span_input), '^\["<end_plan>|"stop\w*":\s*\[\s*"<end_plan>')
                then {{ numbered_lines("regexp_extract(reply, '(?s)#+ 2\\. Plan(.*)', 1)") }}
        end as steps,
        -- smolagents asks this only as an agent starts, which tells agents apart when they have no spans.
        contains(span_input, 'analyzing a situation to derive facts') as is_opening
    from replies
    inner join spans using (trace_id, span_key)
    where contains(reply, 'PLANNING*/') or contains(reply, '2. Plan')
),

todo_calls as (
    select trace_id, span_key, span_input as arguments
    from spans
    where lower(tool) in {{ todo_tools | literal }} and span_input is not null
),

todo_requests as (
    -- Where the tool's own span does not hold the list, the call that asked for it does.
    from todo_calls
    union all
    select trace_id, span_key, text
    from {{ ref('stg_message_blocks') }}
    anti join todo_calls using (trace_id)
    where direction = 'output' and kind = 'tool_call' and lower(tool) in {{ todo_tools | literal }}
),

todo_lists as (
    select
        trace_id,
        span_key,
        {{ json_list('arguments', ['$.todos', '$.plan', '$.kwargs.todos', '$.args.todos', '$']) }} as steps
    from todo_requests
),

plan_operations as (
    -- An OTel plan span lists no steps: they are the siblings that follow it, up to the next plan.
    select
        trace_id,
        span_key,
        parent_span_key,
        start_ns,
        lead(start_ns) over (partition by parent_span_key order by start_ns, span_id) as next_ns
    from spans
    where role = 'plan' and not is_error
),

followed as (
    select plans.trace_id, plans.span_key, count(*) as length
    from plan_operations as plans
    inner join spans as steps on plans.parent_span_key = steps.parent_span_key
    where steps.start_ns > plans.start_ns and (steps.start_ns < plans.next_ns or plans.next_ns is null)
        and coalesce(steps.role, '') not in ('llm', 'plan')
    group by plans.trace_id, plans.span_key
),

candidates as (
    select *, 1 as precedence from declared
    union all by name select *, 2 as precedence from home_made
    -- An empty list from another node is only the graph's state before anything was planned.
    union all by name select trace_id, span_key, steps, 3 as precedence
    from graph_nodes
    where len(steps) > 0 or contains(name, 'plan')
    union all by name select *, 4 as precedence from in_replies where len(steps) > 0
    union all by name select *, 5 as precedence from todo_lists
    union all by name
    select trace_id, span_key, {{ numbered_lines('plan_text') }} as steps, 6 as precedence
    from spans
    -- CrewAI's later attempts refine a plan before any of it has run.
    where plan_text is not null and coalesce(plan_attempt, '1') = '1' and len(steps) > 0
    union all by name select *, 7 as precedence from followed
)

select
    trace_id,
    span_key,
    -- Ticking a step off changes its status and not its text.
    [
        coalesce({{ json_text('step', ['$.content', '$.description', '$.title', '$.task', '$.text', '$.step']) }}, step)
        for step in candidates.steps
    ] as steps,
    coalesce(length, len(candidates.steps))::integer as plan_steps,
    precedence = 7 as is_inferred,
    coalesce(is_opening, false) as is_opening
from candidates
where plan_steps is not null
qualify row_number() over (partition by span_key order by precedence, candidates.steps) = 1
