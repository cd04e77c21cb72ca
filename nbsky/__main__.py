"""`python -m nbsky`, for when the `nbsky` script is not on the path."""

from .cli import main

raise SystemExit(main())
