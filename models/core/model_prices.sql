-- One row per model that was called and stretch of dates, hours and input sizes over which its price holds.
{{ config(materialized='table') }}

with models as (
    select
        *,
        catalog_prices(coalesce(model, ''), coalesce(provider, ''), coalesce(service_tier, '')) as by_response,
        if(
            len(by_response) > 0,
            by_response,
            catalog_prices(coalesce(request_model, ''), coalesce(provider, ''), coalesce(service_tier, ''))
        ) as catalog
    from {{ ref('int_called_models') }}
),

project as (
    {{ project_prices() }}
),

overridden as (
    select models.* exclude (by_response, catalog), project.*
    from models
    inner join project on list_contains(
        [
            lower(model),
            lower(request_model),
            lower(split_part(model, '/', -1)),
            split_part(catalog[1].priced_as, '/', -1)
        ],
        lower(project.priced_as)
    )
    qualify row_number() over (
        partition by model, request_model, provider, service_tier
        order by lower(priced_as) = lower(model) desc, lower(priced_as) = lower(request_model) desc nulls last, priced_as
    ) = 1
),

listed as (
    from overridden
    union all by name
    select * exclude (by_response, catalog), unnest(catalog, recursive := true)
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
    input_usd,
    output_usd,
    cache_read_usd,
    cache_write_usd,
    cache_write_1h_usd
from listed
order by all
