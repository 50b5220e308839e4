"""The people who run studies: accounts, roles, one-time links, API tokens and the audit log."""
