"""A run's results as HTML, PDF, Markdown, JSON and JUnit, and what is done with them later."""
