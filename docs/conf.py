"""Sphinx's settings for the manual. `python run.py docs` builds it."""

import nbsky

project = html_title = "nbsky"
release = nbsky.__version__
extensions = [
    "myst_parser",
    "sphinx_copybutton",
    "docs.generator.contents",
    "docs.generator.reference",
    "docs.generator.live",
]

# Headings get the anchors that GitHub gives them, so one link works in both places.
myst_heading_anchors = 4
myst_enable_extensions = ["deflist", "strikethrough"]
smartquotes = False
highlight_language = "text"
# A %%shader cell is not quite Python, and is coloured as well as may be.
suppress_warnings = ["misc.highlighting_failure"]
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_static_path = ["theme"]
html_css_files = ["manual.css"]
html_js_files = ["search.js"]
html_favicon = "theme/icon.svg"
html_copy_source = html_show_copyright = html_show_sphinx = False
html_theme_options = {
    "light_css_variables": {
        "color-brand-primary": "#1559b3",
        "color-brand-content": "#1559b3",
        "color-brand-visited": "#1559b3",
        "color-api-name": "#1559b3",
        "color-api-pre-name": "#5c6470",
    },
    "dark_css_variables": {
        "color-brand-primary": "#7db9ff",
        "color-brand-content": "#7db9ff",
        "color-brand-visited": "#7db9ff",
        "color-api-name": "#7db9ff",
        "color-api-pre-name": "#9aa3b2",
    },
}
pygments_style, pygments_dark_style = "a11y-light", "github-dark"
