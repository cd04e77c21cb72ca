"""The sliders, checkboxes and colour pickers of a shader's uniforms.

Like a `Panel`'s, they are bound in the browser (`frontend/shader/uniforms.js`) and only mirrored here.
"""

import math
from typing import Any

import ipywidgets

from nbsky.glsl import Uniform
from nbsky.glsl.uniforms import hex_components
from nbsky.widgets.shader.uniforms import Uniforms
from nbsky.widgets.stage.sharing import reference
from nbsky.widgets.stage.synced import set_quietly
from nbsky.widgets.stage.traits import hex_color

#: The whole value, one component's index, or "color" for the first three.
Part = int | str | None
#: A slider has at least this many notches.
_NOTCHES = 200


def _parts(uniform: Uniform) -> dict[Part, str]:
    """Each control's part, and its label."""
    if uniform.control == "color":
        alpha: dict[Part, str] = {3: f"{uniform.name}.a"} if uniform.type == "vec4" else {}
        return {"color": uniform.name, **alpha}
    if not uniform.control:
        return {}
    if not isinstance(uniform.default, tuple):
        return {None: uniform.name}
    return {index: f"{uniform.name}.{'xyzw'[index]}" for index in range(len(uniform.default))}


def _read(value: Any, part: Part) -> Any:
    if part == "color":
        return hex_color([round(255 * min(max(each, 0), 1)) for each in value[:3]])
    return value if part is None else value[part]


def _merged(whole: Any, part: Part, value: Any) -> Any:
    if isinstance(part, int):
        return (*whole[:part], value, *whole[part + 1 :])
    return value if part is None else (*(hex_components(hex_color(value) or "#000") or ())[:3], *whole[3:])


def _range(uniform: Uniform, value: float) -> dict[str, float]:
    """The declared range, widened if Python has set a value beyond it."""
    return {"min": min(uniform.low, value), "max": max(uniform.high, value)}


class UniformControls:
    """Keeps a control for as long as its declaration stands, so that editing other code disturbs none."""

    def __init__(self, uniforms: Uniforms) -> None:
        self._uniforms = uniforms
        self._made: dict[tuple[Uniform, str, Part], Any] = {}
        # Every control would otherwise bring a layout model of its own, and every slider a style.
        self._layout, self._style = ipywidgets.Layout(), ipywidgets.SliderStyle()
        uniforms.observe(self._follow)

    def fill(self, panel: ipywidgets.Box | None) -> None:
        """Put the controls for the present declarations in `panel`, and close the rest."""
        old, self._made = self._made, {}
        for name, uniform in self._uniforms._declared.items() if panel else ():
            trait = self._uniforms._trait_of[name]
            for part, label in _parts(uniform).items():
                key = (uniform, trait, part)
                self._made[key] = old.pop(key, None) or self._make(uniform, trait, part, label)
        self._uniforms._controls = {
            reference(control): {"trait": trait, "part": part} for (_, trait, part), control in self._made.items()
        }
        if panel:
            panel.children = list(self._made.values())
        for control in old.values():
            control.close()
            if control.style is not self._style:
                control.style.close()

    def _make(self, uniform: Uniform, trait: str, part: Part, label: str) -> Any:
        value = _read(getattr(self._uniforms, trait), part)
        tooltip = ": ".join(filter(None, (f"{uniform.type} {uniform.name}", uniform.help)))
        options = {"value": value, "description": label, "tooltip": tooltip, "layout": self._layout}
        if part == "color":
            control = ipywidgets.ColorPicker(**options)
        elif uniform.kind == "bool":
            control = ipywidgets.Checkbox(**options, indent=False)
        elif uniform.kind == "float":
            step = uniform.step or 10.0 ** math.floor(math.log10((uniform.high - uniform.low) / _NOTCHES))
            decimals = len(f"{step:.10f}".rstrip("0").partition(".")[2])
            look = {"step": step, "readout_format": f".{decimals}f", "style": self._style}
            control = ipywidgets.FloatSlider(**options, **_range(uniform, value), **look)
        else:
            look = {"step": max(1, round(uniform.step or 1)), "style": self._style}
            control = ipywidgets.IntSlider(**options, **_range(uniform, value), **look)

        def lead(change: Any) -> None:
            if not control._property_lock:  # Set by a program. A page reports to the uniforms themselves.
                setattr(self._uniforms, trait, _merged(getattr(self._uniforms, trait), part, change.new))

        control.observe(lead, "value")
        return control

    def _follow(self, change: Any) -> None:
        for (uniform, trait, part), control in self._made.items():
            if trait == change.name and uniform == self._uniforms._declared.get(uniform.name):
                value = _read(change.new, part)
                if control.has_trait("min"):
                    control.min, control.max = min(control.min, value), max(control.max, value)
                set_quietly(control, value=value)

    def close(self) -> None:
        self.fill(None)
        self._layout.close()
        self._style.close()
