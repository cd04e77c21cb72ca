"""The `nbsky grade` command: from a folder of hand-ins to a gradebook."""
