"""Each command reads its flags, asks the dojo, and shows the answer."""
