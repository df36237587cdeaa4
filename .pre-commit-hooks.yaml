- id: symderive
  name: symderive
  description: Check the mathematics of LaTeX, Markdown, reStructuredText, docstrings and notebooks.
  entry: symderive check
  language: python
  files: (?i)\.(tex|ltx|rnw|md|markdown|qmd|rmd|rst|py|ipynb)$
  require_serial: true
