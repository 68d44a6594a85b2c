name: board
concepts:
  results: {kind: section, instances: [jobs, vacancies, openings], record: [title, company, location, salary, date]}
  title: {kind: field, labels: [position, role]}
  company: {kind: field, labels: [employer]}
  location: {kind: field, instances: [remote]}
  salary: {kind: field, type: money, labels: [pay]}
  date: {kind: field, labels: [posted]}
