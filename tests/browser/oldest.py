"""What the oldest browsers that nbsky names do not have, by MDN's browser-compat-data."""

import json
from functools import cache

from tests.browser.hosts import ROOT

_NAMES = {"ios": "safari_ios"}


@cache
def _data():
    return json.loads((ROOT / "node_modules/@mdn/browser-compat-data/data.json").read_bytes())


@cache
def _oldest():
    targets = json.loads((ROOT / "package.json").read_bytes())["config"]["oldestBrowsers"]
    names = [target.rstrip("0123456789.") for target in targets]
    return {_NAMES.get(name, name): float(target[len(name) :]) for name, target in zip(names, targets, strict=True)}


def _is_too_new(feature):
    """Whether one of them lacks it, though a later version of it has it."""
    for browser, oldest in _oldest().items():
        statements = feature.get("__compat", {}).get("support", {}).get(browser, [])
        plain = [each for each in ([statements] if isinstance(statements, dict) else statements) if "flags" not in each]
        added = [each["version_added"] for each in plain if not {"prefix", "alternative_name"} & set(each)]
        versions = [float(".".join(each.lstrip("≤").split(".")[:2])) for each in added if each and each != "preview"]
        if versions and min(versions) > oldest:
            return True
    return False


def script_without_newer_apis():
    """Takes every class, method and property that is too new out of a page."""
    data = _data()
    paths = [
        [name, *member]
        for name, feature in (data["api"] | data["javascript"]["builtins"]).items()
        for member in [[], *([each] for each in feature if each != "__compat")]
        if _is_too_new(feature[member[0]] if member else feature)
    ]
    return f"""{{
      const owners = {{ TypedArray: Object.getPrototypeOf(Int8Array), Window: {{ prototype: window }} }};
      for (const [name, member] of {json.dumps(sorted(paths, key=len, reverse=True))}) {{
        const owner = owners[name] ?? globalThis[name];
        if (!member) delete globalThis[name];
        else if (member.endsWith("_static")) delete owner?.[member.slice(0, -7)];
        else if (owner) for (const each of [owner, owner.prototype]) Reflect.deleteProperty(each ?? {{}}, member);
      }}
    }}"""


def newer_css():
    """Patterns for the properties, functions, selectors and rules that are too new."""
    css = _data()["css"]
    functions = css["types"] | css["types"]["color"]
    tables = {
        r"[{;]%s:": css["properties"],
        r"\W%s\(": functions,
        r":%s(?![-\w])[^;{}]*\{": css["selectors"],
        r"@%s\b": css["at-rules"],
    }
    return {name: form % name for form, table in tables.items() for name, each in table.items() if _is_too_new(each)}
