"""Background work: a queue in the database, and the process that works through it."""
