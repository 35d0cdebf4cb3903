import sys

from ovo.cli import main

sys.exit(main())
