from trademind import main

main()
