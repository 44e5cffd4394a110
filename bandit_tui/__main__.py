import sys

from bandit_tui.cli.main import main

sys.exit(main())
