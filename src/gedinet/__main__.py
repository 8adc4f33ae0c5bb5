from gedinet.cli.main import main

main()
