name: command
concepts:
  results: {kind: section, instances: [options], record: [option, explanation]}
