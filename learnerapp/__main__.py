"""python -m learnerapp"""

from learnerapp.cli.main import main

main()
