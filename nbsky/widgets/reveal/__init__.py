"""The reveal canvas."""
