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
        {%- for kind in token_kinds %}
        {{ price.get(kind) | literal }}::decimal(18, 9) as {{ kind }}_usd,
        {%- endfor %}
        null::decimal(18, 9) as request_usd
    {%- endfor %}
{%- endmacro %}

{% macro same_model(one, other) -%}
    {%- for column in ['model', 'request_model', 'provider', 'server_address', 'service_tier'] %}
    {{ 'and ' if not loop.first }}{{ one }}.{{ column }} is not distinct from {{ other }}.{{ column }}
    {%- endfor %}
{%- endmacro %}

{#- Whether a price holds for a call's date, time of day and size. -#}
{% macro price_applies(prices, calls) -%}
    {%- set date = utc_day(calls ~ '.start_ns') -%}
    {%- set second = "(" ~ calls ~ ".start_ns // 1000000000 % 86400)" -%}
    {{ date }} >= {{ prices }}.valid_from and {{ date }} < {{ prices }}.valid_until
    and {{ second }} >= {{ prices }}.from_second and {{ second }} < {{ prices }}.until_second
    and {{ calls }}.prompt_tokens > {{ prices }}.above_input_tokens
    and {{ calls }}.prompt_tokens <= {{ prices }}.up_to_input_tokens
{%- endmacro %}
