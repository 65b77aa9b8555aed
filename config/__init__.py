"""Settings, and the schemas of groupings and configurations."""
