name: bibliography
concepts:
  results: {kind: section, opening: true, instances: [publications, books, papers], record: [title, author, year, description]}
  title: {kind: field}
  author: {kind: field, labels: [by, edited by]}
  year: {kind: field, patterns: ['\b(1[5-9]|20)\d\d\b']}
  description: {kind: field, extent: line}
