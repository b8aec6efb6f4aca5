{#- Tokens at the first of these kinds of price that is set. With none set, only 0 tokens have a known cost. -#}
{% macro tokens_at(tokens, prices, kinds) -%}
    case when {{ tokens }} <= 0 then 0 else
        ({{ tokens }})::integer * coalesce({% for kind in kinds %}{{ prices }}.{{ kind }}_usd, {% endfor %}null)::decimal(28, 9)
    end
{%- endmacro %}

{#- What one part of a call costs: its `input`, `output`, `cache_read` or `cache_write`. Audio, images and video are
    taken out of the part that holds them, and cost what text does unless they have a price of their own. -#}
{% macro cost_of(part, prices, calls) -%}
    {%- set n = {} %}
    {%- for kind in ['cache_read', 'cache_write', 'cache_write_1h', 'reasoning'] %}
        {%- do n.update({kind: 'coalesce(' ~ calls ~ '.' ~ kind ~ '_tokens, 0)'}) %}
    {%- endfor %}
    {%- for kind in media_kinds %}
        {%- do n.update({kind: 'coalesce(' ~ calls ~ '.media_tokens.' ~ kind ~ ', 0)'}) %}
    {%- endfor %}
    {#- Each special kind: its tokens, and the prices to try before those of the rest. #}
    {%- if part == 'input' %}
        {%- set whole, rest = calls ~ '.input_tokens - ' ~ n.cache_read ~ ' - ' ~ n.cache_write, ['input'] %}
        {%- set special = [
            (n.input_audio ~ ' - ' ~ n.cache_audio_read, ['input_audio']),
            (n.input_image ~ ' - ' ~ n.cache_image_read, ['input_image']),
            (n.input_video, ['input_video'])
        ] %}
    {%- elif part == 'cache_read' %}
        {%- set whole, rest = n.cache_read, ['cache_read', 'input'] %}
        {%- set special = [
            (n.cache_audio_read, ['cache_audio_read', 'cache_read', 'input_audio']),
            (n.cache_image_read, ['cache_image_read', 'cache_read', 'input_image'])
        ] %}
    {%- elif part == 'cache_write' %}
        {%- set whole, rest = n.cache_write, ['cache_write', 'input'] %}
        {%- set special = [(n.cache_write_1h, ['cache_write_1h'])] %}
    {%- else %}
        {%- set whole, rest = calls ~ '.output_tokens', ['output'] %}
        {%- set special = [
            (n.output_audio, ['output_audio']),
            (n.output_image, ['output_image']),
            (n.output_video, ['output_video']),
            (n.reasoning, ['output_reasoning'])
        ] %}
    {%- endif -%}
    (0.000001 * (
        {{ tokens_at(whole ~ ' - (' ~ special | map('first') | join(' + ') ~ ')', prices, rest) }}
        {%- for tokens, kinds in special %}
        + {{ tokens_at(tokens, prices, kinds + rest) }}
        {%- endfor %}
    ){% if part == 'input' %} + coalesce({{ prices }}.request_usd * {{ calls }}.requests, 0){% endif %})
{%- endmacro %}
