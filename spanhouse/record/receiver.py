"""The OTLP/HTTP endpoint."""

import logging
import os
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus

from aiohttp import web
from aiohttp.http import HttpProcessingError

from spanhouse.errors import WarehouseError
from spanhouse.record import otlp
from spanhouse.record.recording import Recording

HOST = "127.0.0.1"
# Once unpacked.
MAX_REQUEST_BYTES = 64 << 20
_SIGNALS = {"/v1/traces": otlp.TRACES, "/v1/logs": otlp.LOGS}
# They are acknowledged and dropped, so that an SDK that sends all three signals does not complain.
_METRICS = "/v1/metrics"
_OWN_NAMES = {HOST, "localhost", "host.docker.internal"}
_SECONDS_TO_FINISH_REQUESTS = 2


class _Refusal(Exception):
    def __init__(self, status: HTTPStatus, reason: str) -> None:
        self.status, self.reason = status, reason


class Receiver:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        # How many requests were refused, by reason.
        self.refusals: Counter[str] = Counter()

    @asynccontextmanager
    async def listening(self, port: int) -> AsyncIterator[str]:
        """Gives the endpoint's URL. Port 0 is any that is free."""
        application = web.Application(client_max_size=MAX_REQUEST_BYTES)
        application.router.add_route("*", "/{path:.*}", self._answer)
        logger = logging.Logger(__name__, logging.DEBUG)
        logger.addFilter(self._is_our_bug)
        runner = web.AppRunner(
            application, access_log=None, logger=logger, shutdown_timeout=_SECONDS_TO_FINISH_REQUESTS
        )
        await runner.setup()
        try:
            await _bind(runner, port)
            yield f"http://{HOST}:{runner.addresses[0][1]}"
        finally:
            await runner.cleanup()

    async def _answer(self, request: web.Request) -> web.Response:
        encoding = otlp.JSON if request.content_type == otlp.JSON else otlp.PROTOBUF
        try:
            _check(request)
            body = await _read(request)
            if request.path != _METRICS:
                self._keep(body, encoding, _SIGNALS[request.path])
        except _Refusal as refusal:
            self.refusals[refusal.reason] += 1
            body = otlp.failure(encoding, refusal.reason)
            return web.Response(status=refusal.status, body=body, content_type=encoding, headers={"Allow": "POST"})
        return web.Response(body=otlp.success(encoding), content_type=encoding)

    def _keep(self, body: bytes, encoding: str, signal: otlp.Signal) -> None:
        try:
            self._recording.append(otlp.decode(body, encoding, signal), signal)
        except otlp.BadRequest as error:
            raise _Refusal(HTTPStatus.BAD_REQUEST, str(error)) from None
        except RecursionError:
            raise _Refusal(HTTPStatus.BAD_REQUEST, "the body is nested too deeply") from None
        except OSError as error:
            # An exporter tries again after this status.
            raise _Refusal(HTTPStatus.SERVICE_UNAVAILABLE, f"the file cannot be written ({error.strerror})") from None

    def _is_our_bug(self, entry: logging.LogRecord) -> bool:
        """The server only logs what it cannot parse, with a traceback. That is a refusal like any other."""
        error = entry.exc_info[1] if entry.exc_info else None
        if isinstance(error, HttpProcessingError):
            self.refusals["it is not plain HTTP/1.1. In place of a gRPC exporter, use the OTLP/HTTP one"] += 1
        return entry.levelno >= logging.ERROR and not isinstance(error, HttpProcessingError | web.RequestPayloadError)


async def _bind(runner: web.AppRunner, port: int) -> None:
    try:
        await web.TCPSite(runner, HOST, port).start()
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise WarehouseError(f"Cannot listen on port {port}: {cause}. Choose another with --port.") from None


def _check(request: web.Request) -> None:
    # A browser names the page that posts, and a page that points its own name at this machine keeps that name.
    if "Origin" in request.headers or request.host.partition(":")[0].lower() not in _OWN_NAMES:
        raise _Refusal(HTTPStatus.FORBIDDEN, "it came from a web page, or was meant for another host")
    if request.path not in (*_SIGNALS, _METRICS):
        raise _Refusal(HTTPStatus.NOT_FOUND, "the path is not /v1/traces or /v1/logs")
    if request.method != "POST":
        raise _Refusal(HTTPStatus.METHOD_NOT_ALLOWED, "the method is not POST")
    if request.content_type not in (otlp.PROTOBUF, otlp.JSON):
        raise _Refusal(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, f"the content type is not {otlp.PROTOBUF} or {otlp.JSON}")


async def _read(request: web.Request) -> bytes:
    too_large = _Refusal(
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
        f"it is over {MAX_REQUEST_BYTES >> 20} MB. Lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE",
    )
    if (request.content_length or 0) > MAX_REQUEST_BYTES:
        raise too_large
    try:
        return await request.read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except (web.RequestPayloadError, ConnectionError):
        raise _Refusal(HTTPStatus.BAD_REQUEST, "the body was cut off, or its compression is damaged") from None
