"""Pictures that leave the notebook."""
