name: index
concepts:
  results: {kind: section, instances: [latest, news, articles, posts], record: [title, date, author, summary]}
  title: {kind: field, labels: [headline]}
  date: {kind: field, type: date, labels: [published, posted]}
  author: {kind: field, labels: [by, written by]}
  summary: {kind: field, labels: [excerpt, description], extent: line}
