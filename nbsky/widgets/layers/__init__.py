"""Layers: data, pictures and other skies over a skybox. `frontend/widgets/skybox/layers/` draws them."""
