"""A member of staff who uses the console and the staff API over HTTP."""

import html
import re
from http.cookies import SimpleCookie
from time import perf_counter
from urllib.parse import urlencode, urljoin, urlsplit

from tests.harness.client import Client

EMAIL, PASSWORD = "administrator@example.org", "a long pass phrase"


class Console(Client):
    def __init__(self, port):
        super().__init__(port)
        self.cookies = SimpleCookie()

    def request(self, *arguments, **options):
        reply = super().request(*arguments, **options)
        for line in reply.headers.get_all("Set-Cookie", []):
            self.cookies.load(line)
        self.headers["Cookie"] = "; ".join(f"{name}={each.value}" for name, each in self.cookies.items())
        return reply

    def sign_in(self, path="/console/sign-in/"):
        """At the sign-in page, or at the link that makes the first administrator."""
        self.request("GET", path)
        form = {"email": EMAIL, "password": PASSWORD, "csrfmiddlewaretoken": self.cookies["csrftoken"].value}
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        reply = self.request("POST", path, urlencode(form).encode(), kind)
        assert reply.status == 302, (reply.status, reply.body[:300])
        return self

    def browse(self, slug, *other_pages):
        """Each kind of page, picture and file that links lead to, and each of the API's routes for a study.

        Yields its path, its reply and the seconds that it took.
        """
        routes = self.request("GET", "/api/schema/?format=json").json()["paths"]
        waiting = ["/console/", *other_pages]
        waiting += [path.replace("{slug}", slug) for path in routes if "get" in routes[path]]
        waiting, kinds = [path for path in waiting if "{" not in path], set()
        for path in waiting:
            if (kind := _kind_of(path)) in kinds:
                continue
            kinds.add(kind)
            start = perf_counter()
            reply = self.request("GET", path)
            yield path, reply, perf_counter() - start
            if reply.headers.get_content_type() == "text/html":
                links = re.findall(r'(?:href|src)="(/[^/"][^"#]*|\?[^"#]*)', reply.body.decode())
                waiting += [urljoin(path, html.unescape(link)) for link in links]

    def open_everything(self, slug, *other_pages):
        """Returns the paths that were opened. A route may answer 400, for want of a query."""
        statuses = {path: reply.status for path, reply, _ in self.browse(slug, *other_pages)}
        failures = {path: status for path, status in statuses.items() if status > 400}
        assert not failures, failures
        return [path for path, status in statuses.items() if status == 200]


def first_administrator(site):
    return Console(site.port).sign_in(re.findall(r"/console/welcome/\S+", site.log.read_text())[-1])


def _kind_of(path):
    """The same for paths that differ only in ids and in the values of their query."""
    parts = urlsplit(path)
    return re.sub(r"/(\d+|[g-z][a-z2-9]{13})(?=/)", "/ID", parts.path), re.sub("=[^&]*", "", parts.query)
