"""Who may do what: users, tokens, sessions and sign-in."""
