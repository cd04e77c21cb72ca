"""The names that learning platforms give to students' files in a download."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

#: Each has the platform's `id` of the student, perhaps their `name`, and the name that they gave the file, as `own`.
PATTERNS = {
    "Moodle": re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<own>.*)"),
    "Blackboard": re.compile(r"(?P<id>.+)_attempt_\d{4}(?:-\d\d){5}_?(?P<own>.*)"),
    # `item` is the file's id. Text that was typed into Canvas, or a link, has none.
    "Canvas": re.compile(
        r"(?P<name>\D*?|[a-z]+\d+[a-z]+)_(?:(?i:late)_)?(?P<id>[1-9]\d*)_"
        r"(?:(?P<item>[1-9]\d{2,})_|(?=(?:text|link)\.html$))(?P<own>.+)"
    ),
}


@dataclass(frozen=True)
class Submission:
    platform: str
    id: str
    name: str
    #: What is left of the file's name without the platform's part.
    own: str


def submissions(names: Iterable[str]) -> dict[str, Submission]:
    """Those of one folder's names that a platform has given."""
    found: dict[str, Submission] = {}
    items: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name in names:
        for platform, pattern in PATTERNS.items():
            if match := pattern.fullmatch(name):
                parts = match.groupdict()
                found[name] = Submission(platform, parts["id"], parts.get("name", ""), parts["own"])
                if parts.get("item"):
                    items[parts["id"], parts["item"]].append(name)
                break
    # No two of Canvas's files have one id, so cs_101_2026_ada and cs_101_2026_bob were named by hand.
    for sharing in items.values():
        if len({name.lower().removesuffix(".zip") for name in sharing}) > 1:
            for name in sharing:
                del found[name]
    # Blackboard joins the assignment and the user by "_", which either may hold. The assignment is what all share.
    joined = {name: each for name, each in found.items() if each.platform == "Blackboard"}
    start = os.path.commonprefix([each.id for each in joined.values()]).rfind("_") + 1  # noqa: RUF071 (not paths)
    return found | {name: replace(each, id=each.id[start:], name=each.id[start:]) for name, each in joined.items()}
