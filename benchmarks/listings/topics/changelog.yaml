name: changelog
concepts:
  results: {kind: section, opening: true, instances: [changelog, changes, release notes, history, news], record: [version, date, change]}
  version: {kind: field, extent: match, labels: [release], patterns: ['\d+(\.\d+)+[a-z]*\d*(-\w+)?', '(?<=#)\d+']}
  date: {kind: field, labels: [released, release date]}
  change: {kind: field, extent: line}
