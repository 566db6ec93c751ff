"""`python -m montedoku` is the `montedoku` command."""

from ._core import main

raise SystemExit(main())
