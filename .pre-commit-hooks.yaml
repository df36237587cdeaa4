- id: symderive
  name: symderive
  description: Check the mathematics of LaTeX, Markdown and notebook files.
  entry: symderive check
  language: python
  files: (?i)\.(tex|md|markdown|qmd|rmd|ipynb)$
  require_serial: true
