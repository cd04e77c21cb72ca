"""Opens a `to_html` page with no network: the standard widget scripts are served from their npm packages."""

import re

from tests.browser.hosts import new_page, npm_packages

_CDN_PACKAGE = re.compile(r"https://cdn\.jsdelivr\.net/npm/((?:@[^/]+/)?[^@/]+)(@[^/]+)?/(.+)")


def open_exported(browser, path, cache):
    def serve(route):
        url = route.request.url.replace("%5E", "^")
        if url.endswith("/require.min.js"):
            # npm has this script only unminified, so the page's integrity hash is taken off below.
            name, file = "requirejs@2.3.4", "require.js"
        elif match := _CDN_PACKAGE.fullmatch(url):
            name, file = match[1] + (match[2] or ""), match[3]
        else:
            return route.abort()
        found = npm_packages(cache, name)[name] / file
        route.fulfill(path=found, headers={"Access-Control-Allow-Origin": "*"}) if found.exists() else route.abort()

    page = new_page(browser)
    page.route(re.compile("^https?://"), serve)
    copy = path.with_suffix(".offline.html")
    copy.write_text(re.sub(r' integrity="[^"]+"', "", path.read_text(encoding="utf-8"), count=1), encoding="utf-8")
    page.goto(copy.as_uri())
    return page
