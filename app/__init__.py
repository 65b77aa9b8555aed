"""The web service: REST API, pages, accounts, jobs and storage."""
