import sys

from litetui.cli.main import main

sys.exit(main())
