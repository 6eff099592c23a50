"""Teaching new actions, hands-free."""
