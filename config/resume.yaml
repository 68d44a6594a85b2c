# Résumés and CVs. Copy this file to start a topic of your own; docs/topics.md explains each key.
name: resume

concepts:
  contact:
    kind: section
    opening: true
    instances: [contact information, contact details, personal information, personal details,
      personal data, address, get in touch]
  objective:
    kind: section
    instances: [summary, profile, about, about me, career objective, career goal, goal, overview,
      personal statement, highlights, summary of qualifications, biography, bio, introduction]
  education:
    kind: section
    record: [institution, degree, date]
    instances: [academic background, academic history, academic qualifications, academics,
      educational background, qualifications, schooling, studies, degrees]
  experience:
    kind: section
    record: [organization, position, date]
    instances: [employment, work, work history, career, career history, professional background,
      professional history, positions, appointments, internships, jobs, teaching]
  projects:
    kind: section
    instances: [portfolio, open source, selected work, project experience]
  skills:
    kind: section
    instances: [languages, technologies, tools, expertise, competencies, proficiencies, strengths,
      abilities, technical, software, programming, computer experience, knowledge]
  courses:
    kind: section
    instances: [coursework, course work, classes, certificates, certifications, training, licenses,
      professional development, workshops]
  publications:
    kind: section
    instances: [papers, articles, books, patents, presentations, talks, conferences]
  awards:
    kind: section
    instances: [honors, honours, achievements, accomplishments, scholarships, fellowships, grants,
      prizes, distinctions, recognition]
  activities:
    kind: section
    instances: [interests, hobbies, volunteering, volunteer, volunteer experience, volunteer work,
      extracurricular, leadership, memberships, affiliations, service, community]
  reference:
    kind: section
    instances: [referees, testimonials, recommendations]

  name:
    kind: field
    main: true
  email:
    kind: field
    type: email
    instances: [e-mail]
  phone:
    kind: field
    type: phone
    instances: [telephone, tel, mobile, cell]
  url:
    kind: field
    type: url
  date:
    kind: field
    type: date
  institution:
    kind: field
    instances: [university, college, institute, school, academy, polytechnic]
  degree:
    kind: field
    instances: [bachelor, master, doctor, doctorate, diploma, B.S., B.A., B.Sc., BSc, M.S., M.A.,
      M.Sc., MSc, MBA, Ph.D., PhD]
  gpa:
    kind: field
    instances: [grade point average]
  organization:
    kind: field
    instances: [company, employer, Inc, Ltd, LLC, Corp, corporation, GmbH, laboratory]
  position:
    kind: field
    instances: [engineer, developer, manager, assistant, intern, analyst, consultant, director]
  location:
    kind: field
    patterns: ['\b\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+){0,2}, \p{Lu}{2}\b']

constraints:
  - parent(contact, name)
  - parent(education, institution)
  - parent(education, degree)
  - parent(education, gpa)
  - parent(experience, organization)
  - parent(experience, position)
