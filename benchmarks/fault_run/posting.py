"""One POST, as a provider or a program makes it."""

import http.client
from contextlib import closing
from urllib.parse import urlsplit


def post(url: str, body: bytes, content_type: str, authorization: str) -> tuple[int | None, str]:
    """The status, or None if the connection broke, and the start of the response's text."""
    parts, headers = urlsplit(url), {"Authorization": authorization, "Content-Type": content_type}
    try:
        with closing(http.client.HTTPConnection(parts.netloc, timeout=60)) as connection:
            connection.request("POST", parts.path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode().strip()[:200]
    except (OSError, http.client.HTTPException):
        return None, ""
