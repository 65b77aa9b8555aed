"""What each column of people means: its kind, its role and its typed values."""
