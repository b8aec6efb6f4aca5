"""Reads the parts of a report out of its HTML."""

import html
import json
import re


def section_of(page, place):
    """Its id, and its HTML."""
    for part in page.split('<details class="experiment')[1:]:
        if html.unescape(re.search("<h3>(.*?)</h3>", part)[1]).startswith(place):
            return re.search('id="(.*?)"', part)[1], part
    raise LookupError(place)


def charts_in(markup):
    return [json.loads(chart) for chart in re.findall("data-chart='(.*?)'", markup)]


def charts_of(page, place, topic):
    number, section = section_of(page, place)
    return charts_in(re.search(f'<section class="panel" id="{number}-{topic}".*?</section>', section, re.DOTALL)[0])


def top_of(page):
    return page.split("<body>")[1].split('<h2 id="findings"')[0]


def finding_of(page, number):
    return re.search(f'<li class="finding" id="f{number}".*?</li>', page, re.DOTALL)[0]


def series_of(chart):
    return {series["name"]: series["values"] for series in chart["series"]}


def words(markup):
    body = markup.split("<script>")[0].split("<body>")[-1]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", re.sub("</?code>", "", body))).split())
