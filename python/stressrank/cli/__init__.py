"""One module for each command. They only read, call and write."""
