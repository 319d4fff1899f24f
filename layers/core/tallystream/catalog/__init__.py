"""What spans entries, their submissions and their votes: lists, and erasing."""
