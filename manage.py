#!/usr/bin/env python
"""Django's own commands. The product's commands are under `likewise`."""

import sys

from django.core.management import execute_from_command_line

from likewise import startup

if __name__ == "__main__":
    startup.make_data_folder()
    execute_from_command_line(sys.argv)
