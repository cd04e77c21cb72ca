"""The `nbsky site` command: notebooks as web pages that need no server and no network."""
