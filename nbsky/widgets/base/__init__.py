"""What every widget is built on: its state, its commands, its bytes and its place in a notebook."""
