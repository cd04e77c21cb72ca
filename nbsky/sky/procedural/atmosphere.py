"""The light of a clear sky: single scattering by air and haze, with fitted terms for twilight."""

import math

import numpy as np

from .noise import F32, enlarge, pitches, rgb, smoothstep, yaws

# Optical depths straight up, for red, green and blue.
_AIR = rgb(0.05, 0.112, 0.27)
_OZONE = rgb(0.02, 0.028, 0.002)
_HAZE = rgb(0.0085, 0.01, 0.012)  # for each unit of turbidity
_SUN = 6.0  # irradiance above the air, in the picture's units


def _air_mass(pitch: np.ndarray | float) -> np.ndarray:
    """The length of a path through the air, from 1 straight up to about 30 at the horizon."""
    sine = np.sin(np.maximum(pitch, 0), dtype=F32)
    return 1 / (sine + 0.033 * np.exp(-11 * sine))


class Atmosphere:
    """The sun and the sky for one sun position, given in degrees. Attributes are in radians."""

    def __init__(self, sun_yaw: float, sun_pitch: float, turbidity: float) -> None:
        self.yaw, self.pitch = math.radians(sun_yaw % 360), math.radians(sun_pitch)
        self.turbidity = float(turbidity)
        self.low = float(smoothstep(24, 0, sun_pitch))
        self._haze = _HAZE * self.turbidity
        # As a camera would, open up for a low sun.
        self._power = _SUN * (1 + 0.75 * self.low)
        self._dusk = math.exp(max(min(sun_pitch, 0), -16) / 7.5)
        self.sun_color = self.light_at(0.42 + 0.33 * self.low)
        self.sunlight = self.sun_color * smoothstep(-0.6, 0.8, sun_pitch)
        self.clear = self._scatter(pitches(48), yaws(192))
        self.ambient = self.clear[:, :40].mean(axis=(1, 2), keepdims=True)

    def light_at(self, depth: np.ndarray | float) -> np.ndarray:
        """Sunlight at a height that has `depth`, from 0 to 1, of the air above it."""
        return self._power * np.exp(-_air_mass(self.pitch) * ((_AIR + self._haze) * depth + 0.45 * _OZONE))

    def cosine(self, pitch: np.ndarray, yaw: np.ndarray) -> np.ndarray:
        """The cosine of the angle from the sun."""
        level = np.cos(pitch) * math.cos(self.pitch)
        return np.sin(pitch) * math.sin(self.pitch) + level * np.cos(yaw - self.yaw)

    def sky(self, height: int, width: int) -> np.ndarray:
        """The clear sky from the zenith to the horizon."""
        return np.stack([enlarge(plane, height, width) for plane in self.clear])

    def horizon(self, width: int) -> np.ndarray:
        """The colour that distant things fade to, as one row."""
        return np.stack([enlarge(plane[-5:-4], 1, width) for plane in self.clear])

    def _scatter(self, pitch: np.ndarray, yaw: np.ndarray) -> np.ndarray:
        cosine, mass = self.cosine(pitch, yaw), _air_mass(pitch)
        sunward = 0.5 + 0.5 * np.cos(yaw - self.yaw) * np.cos(pitch)
        extinction = _AIR + self._haze
        opacity = 1 - np.exp(-extinction * mass * 0.8)
        # Light seen near the horizon was scattered low down, where a low sun is reddest.
        direct = self.light_at(0.04 + (0.4 + 0.75 * self.low) * np.exp(-pitch * 4.5))
        g = 0.72
        forward = (1 - g * g) / (1 + g * g - 2 * g * cosine) ** 1.5  # Henyey-Greenstein
        once = direct * _AIR * 0.75 * (1 + cosine**2) + self.light_at(0.3 + 0.55 * self.low) * self._haze * forward * (
            0.8 + 0.9 * self.low
        )
        # After sunset the Earth's shadow climbs the far side of the sky.
        once *= 1 - self.low**4 * (1 - sunward**2) * 0.75 * np.exp(-pitch * 7)
        once *= self._dusk ** (2.4 - 1.4 * sunward**3 * np.exp(-pitch * 2.5))
        repeated = (_AIR * rgb(0.62, 0.82, 1.2) + self._haze * rgb(0.8, 0.9, 1.05)) * _SUN
        repeated *= (1 - 0.55 * self.low**2) * self._dusk
        afterglow = self.low**2 * np.exp(-pitch * 3.5) * (0.45 + 0.55 * sunward**2)
        repeated = repeated * (1 + afterglow * rgb(1.1, -0.2, -0.72))
        return ((once * 0.062 + repeated * 0.115) / extinction * opacity).astype(F32)
