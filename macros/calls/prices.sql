{#- The prices in spanhouse.toml, as rows like the catalogue's that hold at every time and size. -#}
{% macro project_prices() -%}
    {%- for name, price in settings.prices.items() | list or [(none, {})] %}
    {{ 'union all ' if not loop.first }}select
        {{ name | literal }}::varchar as priced_as,
        date '1900-01-01' as valid_from,
        date '9999-01-01' as valid_until,
        0 as from_second,
        86400 as until_second,
        -1::bigint as above_input_tokens,
        9223372036854775807 as up_to_input_tokens,
        {%- for kind in ['input', 'output', 'cache_read', 'cache_write', 'cache_write_1h'] %}
        {{ price.get(kind) | literal }}::decimal(18, 9) as {{ kind }}_usd{{ ',' if not loop.last }}
        {%- endfor %}
    {%- endfor %}
{%- endmacro %}

{% macro same_model(one, other) -%}
    {%- for column in ['model', 'request_model', 'provider', 'service_tier'] %}
    {{ 'and ' if not loop.first }}{{ one }}.{{ column }} is not distinct from {{ other }}.{{ column }}
    {%- endfor %}
{%- endmacro %}

{#- Whether a price holds for a call's date, time of day and size. -#}
{% macro price_applies(prices, calls) -%}
    {%- set date = "(date '1970-01-01' + (" ~ calls ~ ".start_ns // 86400000000000)::integer)" -%}
    {%- set second = "(" ~ calls ~ ".start_ns // 1000000000 % 86400)" -%}
    {{ date }} >= {{ prices }}.valid_from and {{ date }} < {{ prices }}.valid_until
    and {{ second }} >= {{ prices }}.from_second and {{ second }} < {{ prices }}.until_second
    and {{ calls }}.input_tokens > {{ prices }}.above_input_tokens
    and {{ calls }}.input_tokens <= {{ prices }}.up_to_input_tokens
{%- endmacro %}

{#- What one kind of a call's tokens costs. A cache with no price of its own is billed as input. -#}
{% macro cost_of(kind, prices, calls) -%}
    {%- set read = 'coalesce(' ~ calls ~ '.cache_read_tokens, 0)' -%}
    {%- set write = 'coalesce(' ~ calls ~ '.cache_write_tokens, 0)' -%}
    {%- set hour = 'least(coalesce(' ~ calls ~ '.cache_write_1h_tokens, 0), ' ~ write ~ ')' -%}
    ((
    {%- if kind == 'input' -%}
        ({{ calls }}.input_tokens - {{ read }} - {{ write }})::integer * {{ prices }}.input_usd::decimal(28, 9)
    {%- elif kind == 'output' -%}
        {{ calls }}.output_tokens::integer * coalesce(
            {{ prices }}.output_usd, if({{ calls }}.output_tokens = 0, 0, null)
        )::decimal(28, 9)
    {%- elif kind == 'cache_read' -%}
        {{ read }}::integer * coalesce({{ prices }}.cache_read_usd, {{ prices }}.input_usd)::decimal(28, 9)
    {%- else -%}
        ({{ write }} - {{ hour }})::integer * coalesce(
            {{ prices }}.cache_write_usd, {{ prices }}.input_usd
        )::decimal(28, 9)
        + {{ hour }}::integer * coalesce(
            {{ prices }}.cache_write_1h_usd, {{ prices }}.cache_write_usd, {{ prices }}.input_usd
        )::decimal(28, 9)
    {%- endif -%}
    ) * 0.000001)
{%- endmacro %}
