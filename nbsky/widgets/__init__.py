"""The widgets: traitlets state and pythreejs scenes. The browser half of each is in `nbsky/frontend`."""
