"""In from paths, URLs and arrays; out to files and the browser."""
