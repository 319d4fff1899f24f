"""Who got which code. The roll is a file that the organiser keeps: the stack never sees it."""
