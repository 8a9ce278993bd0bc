- id: mojiscope-check
  name: mojiscope check
  description: Report invalid bytes, mojibake and invisible characters in text files.
  entry: mojiscope check --
  language: python
  types: [text]
