"""gunicorn reads this file when it is started in this folder."""

from podium.app.gunicorn_settings import *  # noqa: F403
