"""Who may call the server."""

import re
from hmac import compare_digest
from ipaddress import ip_address

from starlette.datastructures import Headers

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.plugins.live import Refusal

TOKEN = re.compile(r"[A-Za-z0-9_-]{16,}")
_HOST = re.compile(r"(?:\[([0-9a-f:]+)\]|([^:\[\]]+))(?::\d+)?")


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def require_token(host: str, token: str) -> None:
    """Refuse to listen beyond this computer without a token, or anywhere with a weak one."""
    make = 'python -c "import secrets; print(secrets.token_urlsafe())" makes one'
    if token and not TOKEN.fullmatch(token):
        raise MtqaError(f"a token has at least 16 letters, digits, - or _, and nothing else; {make}")
    if not token and not is_loopback(host):
        raise MtqaError(f"other computers can reach {host}, so set MTQA_TOKEN to a secret; {make}")


def admitted_path(path: str, headers: Headers, token: str) -> str:
    """The path of a request that may pass, without the token that may lead it. Any other is refused."""
    host = headers.get("host", "").lower()
    origin = headers.get("origin", f"http://{host}").lower()
    # A browser sends no Origin for a picture or a link, but says whose page asked.
    is_own = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    if not is_own or origin not in (f"http://{host}", f"https://{host}"):
        raise Refusal("requests from other sites' pages are refused; type the address yourself", 403)
    if not token:
        # Another site can make its own name lead here, and is then its own origin.
        if not ((named := _HOST.fullmatch(host)) and is_loopback(named[1] or named[2])):
            raise Refusal("call this server as 127.0.0.1 or localhost, or give it a token", 403)
        return path
    # OmegaT and Okapi take an address and nothing else.
    first, _, rest = path[1:].partition("/")
    if compare_digest(first.encode(errors="replace"), token.encode()):
        return f"/{rest}"
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and compare_digest(given.strip().encode(), token.encode()):
        return path
    raise Refusal("put the token at the start of the path, or send it as a bearer token", 401)
