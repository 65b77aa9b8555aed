"""Jury selection (Cao, She, Tong and Chen, "Whom to Ask?", VLDB 2012)."""
