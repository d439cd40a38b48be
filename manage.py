#!/usr/bin/env python
from sumbench.cli import main

if __name__ == "__main__":
    main()
