"""What a practice says, as text and Markdown. The terminal and the browser both show it."""
