import pytest

from spanhouse.ingest.formats.otlp import columnar
from spanhouse.ingest.formats.otlp.arrow_text import Unusual


@pytest.fixture(params=["in Arrow where possible", "record by record"])
def either_path(request, monkeypatch):
    def decline(groups):
        raise Unusual

    if request.param == "record by record":
        monkeypatch.setattr(columnar, "spans_from_groups", decline)
