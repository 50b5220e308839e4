"""The WSGI entry point."""

from django.core.wsgi import get_wsgi_application

from likewise import startup

startup.make_data_folder()
application = get_wsgi_application()
