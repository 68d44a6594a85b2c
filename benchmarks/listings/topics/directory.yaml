name: directory
concepts:
  results: {kind: section, opening: true, record: [name, description, location, date]}
  name: {kind: field}
  description: {kind: field, extent: line}
  location: {kind: field, labels: [address, city, where]}
  date: {kind: field}
