"""When a request does not bring its page: another try, a new login, or a failure that says why."""
