name: course
concepts:
  title: {kind: field, main: true, one: true, extent: line}
  instructor: {kind: field, one: true, labels: [lecturer, taught by]}
  credits: {kind: field, one: true, type: number}
  textbook: {kind: section, instances: [reading, books]}
  grading: {kind: section, instances: [assessment, evaluation]}
