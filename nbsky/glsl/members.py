"""A shader's uniforms as OpenGL names them, where a struct is one for each member. See also `frontend/glsl`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from .declarations import Variable

#: Far more than a GPU has room for. A struct that holds itself would otherwise never end.
_MAX_MEMBERS, _MAX_DEPTH = 4096, 16


def members_of(
    variable: Variable, structs: dict[str, list[Variable]], length_of: Callable[[Variable], int | None]
) -> list[Variable]:
    """Each has its path for a name, such as "lights[2].color". An array of samplers is taken apart too."""

    def walk(each: Variable, depth: int) -> Iterator[Variable | None]:
        """None for each step that is not yet a member, so that those count towards the limit too."""
        count = length_of(each) if each.type in structs or "sampler" in each.type else None
        if each.type in structs and each.initialiser:  # It is a constant.
            return
        if not count and each.type not in structs:
            yield each
            return
        yield None
        for at in range(count or 0):
            yield from walk(replace(each, name=f"{each.name}[{at}]", length=None), depth)
        for member in () if count or depth == _MAX_DEPTH else structs[each.type]:
            yield from walk(replace(member, name=f"{each.name}.{member.name}"), depth + 1)

    return list(filter(None, islice(walk(variable, 0), _MAX_MEMBERS + 1)))
