{#- What an error's message says, without its stack trace. Python puts the message after the trace, and others before. -#}
{% macro error_summary(message) -%}
    left(regexp_replace(
        {{ message }},
        '^\s*Traceback \(most recent(?s:.*)\n  .*\n|\s*(Traceback \(most recent|\n\s+at \S)(?s:.*)',
        ''
    ), 2000)
{%- endmacro %}

{#- One word for an error, from a text that holds its type, status and summary. NULL if that is empty. -#}
{% macro error_kind(text) -%}
    [
        case
            {%- for kind, pattern in vocabulary.ERROR_KINDS.items() %}
            when regexp_matches(said, {{ pattern | literal }}) then '{{ kind }}'
            {%- endfor %}
            when said != '' then 'other'
        end
        for said in [lower({{ text }})]
    ][1]
{%- endmacro %}

{#- Whether an error, or a reason for stopping, is a framework's limit on the steps, time or money of a run. -#}
{% macro names_a_limit(text) -%}
    regexp_matches({{ text }}, {{ (
        '(?i)max(imum)?.?(number of )?(turns|steps|iter|rounds|budget)|graph.?recursion|UsageLimitExceeded|^LimitsExceeded'
        ~ '|(recursion|iteration|step|turn|(model|tool).?call|cost).?limit|budget.?exceeded'
    ) | literal }})
{%- endmacro %}

{#- The part of a summary that its family shares: "Order 17 of 'Ann' is closed" gives "Order <*> of <*> is closed". -#}
{% macro error_pattern(summary) -%}
    {%- set steps = [
        ('(?s)^.*?["\'](?:message|error|detail|msg)["\']: ?(?:"((?:[^"\\\\]|\\\\.)+)"|\'((?:[^\'\\\\]|\\\\.)+)\').*', '\\1\\2'),
        ('(?s)^([\\w.]+(?:Error|Exception))\\(["\'](.* .*)["\']\\)\\s*$', '\\1: \\2'),
        ('^\\s+|</?\\w*error>', ''),
        ('(?s)([^:\\s])\\s*\\n.*', '\\1'),
        ('\\B(\'.*?\'|".*?")\\B|`[^`]*`|“[^”]*”|‘[^’]*’|«[^»]*»|「[^」]*」', '<*>'),
        ('[\\w.:~+-]*[/\\\\@][^\\s()]*[^\\s().,:;]', '<*>'),
        ('[#$€£]?[\\w-]*\\d[\\w-]*|\\b[a-f]{8,}\\b|\\b[\\w-]+\\.[a-z]{2,4}\\b', '<*>'),
        ('\\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(day|sday|nesday|rsday|urday)?\\b|\\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(uary|ruary|ch|il|e|y|ust|tember|ober|ember)?\\b', '<*>'),
        ('[-+]?<\\*>([\\s.,:+-]*<\\*>)*', '<*>'),
        ('\\s+', ' ')
    ] %}
    {#- In order: the message inside JSON; the message inside a printed exception; tags around it; lines after the first;
        quoted text; paths and addresses; ids, numbers and file names; days and months; runs of those; spaces. -#}
    left(trim(
        {% for _ in steps %}regexp_replace({% endfor %}{{ summary }}
        {%- for pattern, replacement in steps %},
        {{ pattern | literal }}, {{ replacement | literal }}, 'g')
        {%- endfor %}
    ), 200)
{%- endmacro %}
