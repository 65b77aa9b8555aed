"""What the service keeps: database rows, and files in the home folder."""
