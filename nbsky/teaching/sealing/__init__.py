"""Exercises without their solutions, which are marked against pictures that were made beforehand."""
