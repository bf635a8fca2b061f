"""Fetches a published spreadsheet, within limits. No message quotes the link."""

import threading
from concurrent.futures import Future
from http.client import HTTPException
from string import punctuation
from typing import Any
from urllib import request
from urllib.error import HTTPError, URLError
from urllib.parse import quote

from simlab.errors import SimlabError

MAX_SECONDS = 30
_HOW_TO_PUBLISH = (
    "The sheet may not be public. In Google Sheets, choose File > Share > Publish to web, and CSV, "
    'or share it with "Anyone with the link".'
)


class _WebRedirects(request.HTTPRedirectHandler):
    """urllib would also follow a redirect to ftp."""

    def redirect_request(self, *arguments: Any) -> request.Request | None:
        address = arguments[-1]
        is_web = address.lower().startswith(("http://", "https://"))
        return super().redirect_request(*arguments) if is_web else None


def download(link: str, name: str, most_bytes: int) -> bytes:
    outcome: Future[bytes] = Future()

    def fetch() -> None:
        try:
            outcome.set_result(_body(link, most_bytes))
        except Exception as error:
            outcome.set_exception(error)

    # A socket's timeout starts anew with every byte, so the whole is timed from outside.
    threading.Thread(target=fetch, daemon=True).start()
    try:
        return outcome.result(MAX_SECONDS)
    except (SimlabError, OSError, HTTPException, ValueError) as error:
        raise SimlabError(f"Cannot fetch {name}: {_cause(error)}") from None


def _body(link: str, most_bytes: int) -> bytes:
    opener = request.build_opener(_WebRedirects)
    opener.addheaders = [("User-Agent", "simlab"), ("Cache-Control", "no-cache")]
    with opener.open(quote(link, safe=punctuation), timeout=MAX_SECONDS) as response:
        if response.headers.get_content_type() == "text/html":
            raise SimlabError(f"it gives a web page, not CSV. {_HOW_TO_PUBLISH}")
        data = response.read(most_bytes + 1)
        if len(data) > most_bytes:
            raise SimlabError(f"it is larger than the limit of {most_bytes // 10**6} MB.")
        if response.length:  # bytes that were announced, and never came
            raise SimlabError("the download was cut short. Try again.")
        return data


def _cause(error: Exception) -> str:
    if isinstance(error, SimlabError):
        return str(error)
    if isinstance(error, HTTPError):
        if error.code < 400:
            return "it redirects in a circle, or to an address that is not http or https."
        advice = _HOW_TO_PUBLISH if error.code in (401, 403, 404) else "Check the link."
        return f"the server answers with error {error.code}. {advice}"
    cause = error.reason if isinstance(error, URLError) else error
    if isinstance(cause, TimeoutError):
        return f"it takes longer than the limit of {MAX_SECONDS} seconds."
    detail = getattr(cause, "strerror", None) or type(cause).__name__
    return f"the connection failed ({detail}). Check the link and your network."
