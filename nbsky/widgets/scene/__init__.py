"""From pythreejs objects to a description that the engine draws."""
