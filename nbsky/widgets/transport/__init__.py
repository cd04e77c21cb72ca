"""How state, bytes and tiles get from Python to a page. docs/architecture.md has the sequence."""
