"""`make bench`: chalkdeck and Quarto side by side. docs/performance.md has the method."""
