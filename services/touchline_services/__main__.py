from touchline_services.cli import main

main()
