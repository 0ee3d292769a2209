"""What `init` writes and `doctor` checks: the first documents, pre-commit's configuration, git's hooks and `hosts/`."""
