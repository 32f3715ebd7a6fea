from treerewrite.cli import main

main()
