"""The scripts and the style that the page carries."""

import base64
import hashlib
from contextlib import suppress
from importlib import metadata, resources
from typing import Any

import platformdirs

from spanhouse.addresses import Location
from spanhouse.output_files import replacing

# The one that charts.js is written for.
VEGA_LITE_VERSION = "6.4"
OWN_SCRIPTS = ("charts.js", "chart_tables.js", "page.js")


def assets(store: Location) -> dict[str, Any]:
    scripts = [_vega_lite(store), *map(own_file, OWN_SCRIPTS)]
    digests = [base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts]
    return {"scripts": scripts, "script_digests": digests, "style": own_file("page.css")}


def own_file(name: str) -> str:
    return resources.files("spanhouse.report").joinpath(name).read_text(encoding="utf-8")


def _vega_lite(store: Location) -> str:
    """Bundling takes longer than the rest of a report, so the result is kept in the user's cache folder."""
    name = f"vega-lite-{VEGA_LITE_VERSION}-{metadata.version('vl-convert-python')}.js"
    kept = platformdirs.user_cache_path("spanhouse") / name
    with suppress(OSError):
        return kept.read_bytes().decode()
    import vl_convert

    bundle = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;", VEGA_LITE_VERSION)
    # Where it cannot be kept, only time is lost.
    with suppress(OSError), replacing(kept, store) as draft:
        draft.write_bytes(bundle.encode())
    return bundle
