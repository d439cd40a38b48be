from sumbench.cli import main

main()
