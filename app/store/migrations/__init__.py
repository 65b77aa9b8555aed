"""Alembic migrations. A new one goes in versions/, and its revision into `database.REVISION`."""
