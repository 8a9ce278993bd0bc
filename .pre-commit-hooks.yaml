- id: mojiscope-check
  name: mojiscope check
  description: Report invalid bytes, mojibake and invisible characters in text files.
  entry: mojiscope --pre-commit
  language: python
  types: [text]
