from tasktalk.cli import main

main()
