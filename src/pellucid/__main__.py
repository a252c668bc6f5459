from pellucid.cli.app import main

main()
