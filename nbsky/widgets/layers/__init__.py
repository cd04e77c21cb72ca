"""Layers: data, pictures and other skies over a skybox. `frontend/layers/` draws them."""
