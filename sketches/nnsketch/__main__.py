from nnsketch.cli import main

main()
