from ensinfer.cli import main

main()
