"""From what the user passed to the pictures of one sky: paths, folders, zips, URLs and face names."""
