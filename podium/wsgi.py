"""The application for a WSGI server: gunicorn -c python:podium.app.gunicorn_settings podium.wsgi:app."""

from podium.app.startup import start

app = start()
