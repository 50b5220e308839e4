"""The site's routes, read from its URL configuration, so that no test can miss a new one."""

from django.urls import URLResolver, get_resolver


def _routes(patterns, namespace="", arguments=()):
    for entry in patterns:
        own = {name: entry.pattern.converters.get(name) for name in entry.pattern.regex.groupindex}
        if isinstance(entry, URLResolver):
            inner = f"{namespace}{entry.namespace}:" if entry.namespace else namespace
            yield from _routes(entry.url_patterns, inner, dict(arguments) | own)
        else:
            yield f"{namespace}{entry.name}", dict(arguments) | own


# Each route's name, and the converters of its arguments.
ROUTES = list(_routes(get_resolver().url_patterns))
