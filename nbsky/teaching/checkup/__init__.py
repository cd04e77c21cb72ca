"""Pictures whose pixels are known, by which a computer is checked: on a site, by `nbsky doctor`, and in CI."""
