-- One row per model that was called and stretch of dates, hours and input sizes over which its price holds.
{{ config(materialized='table') }}

with models as (
    select
        *,
        coalesce(provider, '') || ' ' || coalesce(server_address, '') as served_by,
        catalog_prices(coalesce(model, ''), served_by, coalesce(service_tier, '')) as by_response,
        if(
            len(by_response) > 0, by_response, catalog_prices(coalesce(request_model, ''), served_by, coalesce(service_tier, ''))
        ) as catalog
    from {{ ref('int_called_models') }}
),

overridden as (
    {{ own_prices('models') }}
),

listed as (
    select * exclude (by_response, catalog), 'project' as source, catalog[1].context_tokens as context_tokens from overridden
    union all by name
    select * exclude (by_response, catalog), 'catalog' as source, unnest(catalog, recursive := true)
    from models
    anti join overridden on {{ same_model('models', 'overridden') }}
)

select
    model,
    request_model,
    provider,
    service_tier,
    priced_as,
    valid_from,
    valid_until,
    from_second,
    until_second,
    above_input_tokens,
    up_to_input_tokens,
    {%- for kind in token_kinds %}
    {{ kind }}_usd,
    {%- endfor %}
    request_usd,
    server_address,
    source,
    context_tokens
from listed
order by all
