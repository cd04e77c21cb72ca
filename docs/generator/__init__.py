"""What Sphinx needs to turn these Markdown pages into the manual. `docs/conf.py` switches it on."""
