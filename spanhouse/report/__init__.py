"""The HTML report: a thin layer that draws the marts and computes no metric of its own."""

REPORT_FILE = "spanhouse-report.html"
