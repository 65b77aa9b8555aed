"""gunicorn wsgi:app"""

from podium.wsgi import app

__all__ = ["app"]
