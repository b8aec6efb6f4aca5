{#- What has become of a finding, in a sentence or two, from the columns of `int_findings_4_incidents`. NULL if there is
    nothing to say. A regression's headline has its own date and earlier level. -#}
{% macro say_history() -%}
    nullif(concat_ws(
        ' ',
        case
            when status = 'fixed'
                then concat('Gone since ', fixed_on, '; ' || {{ say_usd('if(saved_usd > 0, saved_usd, null)') }} || ' saved so far', '.')
            when status = 'ended' then format('Last seen on {}.', last_seen)
            when status = 'dismissed' then format('Dismissed on {}: {}', dismissed_on, regexp_replace(dismissed_because, '([^.!?])$', '\1.'))
            when dismissed_on is not null
                then format('It was dismissed on {}, and is now {} times as high.', dismissed_on, {{ say_number('rate / greatest(dismissed_rate, rate / 1000)') }})
            when latest_rate = 0 then format('It stopped on {}, but too few runs have come since to show a fix.', fell_on)
            when fell_on is not null then format(
                'It has been {} lower since {}, which does not yet show a fix.', {{ say_percent('1 - latest_rate / rate') }}, fell_on
            )
            when measure is null and earlier_rate is not null then format(
                '{} since {}; it was {} before.',
                if(changed_on > first_seen, 'Worse', 'Seen'), greatest(changed_on, first_seen), {{ say_percent('earlier_rate') }}
            )
            when status = 'new' and measure is null and not is_self_dated then format('Seen since {}.', first_seen)
        end,
        'At the same time: ' || nullif(array_to_string(folded_headlines, '. '), '') || '.'
    ), '')
{%- endmacro %}
