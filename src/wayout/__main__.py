import sys

from wayout.cli import main

sys.exit(main())
