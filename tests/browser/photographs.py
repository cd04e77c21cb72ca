"""Real skies, enlarged and given a sensor's grain, so that they weigh and decode as photographs of that size do."""

import numpy as np
from PIL import Image

from nbsky import Sky
from tests.browser.hosts import SKIES


def write_jpeg(path, width):
    with Image.open(SKIES / "pannellum" / "examplepano.jpg") as small:
        picture = np.array(small.resize((width, width // 2), Image.Resampling.BICUBIC))
    random = np.random.default_rng(0)
    for rows in np.array_split(picture, 32):
        rows[:] = np.clip(rows + random.integers(-7, 8, (*rows.shape[:2], 1), "int16"), 0, 255)
    Image.fromarray(picture).save(path, quality=88)


def write_hdr(path, width):
    small = Sky.open(SKIES / "polyhaven_hdr" / "venice_sunset_1k.hdr").equirect()
    light, random = np.empty((width // 2, width, 3), np.float32), np.random.default_rng(0)
    for channel in range(3):
        light[..., channel] = Image.fromarray(small[..., channel]).resize(light.shape[1::-1], Image.Resampling.BILINEAR)
        light[..., channel] *= 1 + 0.02 * random.standard_normal(light.shape[:2], np.float32)
    Sky.open(light, "equirect", hdr=True).save(path)
