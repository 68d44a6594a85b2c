# Résumés and CVs. Copy this file to start a topic of your own; docs/topics.md explains each key.
name: resume

concepts:
  contact:
    kind: section
    opening: true
    instances: [contact information, contact details, contact info, contact me, personal information,
      personal details, personal data, personal particulars, personalia, address, get in touch,
      links, find me, connect, social, "let's talk", say hello, reach me, personal info, basic information]
  objective:
    kind: section
    opening: true
    instances: [summary, profile, about, about me, career objective, career goal, goal, overview,
      personal statement, statement, highlights, summary of qualifications, qualification summary,
      career summary, career profile, professional summary, executive summary, biography, bio,
      introduction, intro, research interests, areas of interest,
      research statement, position desired, fields of interest, who am I, in brief, qualifications profile, job target, who I am, mission, synopsis]
  education:
    kind: section
    record: [institution, degree, date]
    instances: [academic background, academic history, academic qualifications, academic record,
      academics, educational, educational background, educational experience, qualifications,
      schooling, studies, degrees, thesis, dissertation, schools, academic, formation, alma mater, academic profile]
  experience:
    kind: section
    record: [organization, position, date]
    instances: [employment, work, work history, career, career history, professional background,
      professional history, employment summary, experience summary, work summary, positions,
      positions held, appointments, internships, jobs, teaching, military, military service, research,
      courses taught, placements, engagements, worked, profession, practical training, industrial training, track record]
  projects:
    kind: section
    instances: [portfolio, open source, selected work, project experience, project work,
      free software, featured work, recent work, my work, side projects, code samples, work samples]
  skills:
    kind: section
    instances: [languages, technologies, tools, expertise, competencies, competences, proficiencies,
      strengths, abilities, capabilities, technical, software, programming, computer experience,
      technical experience, technical summary, technical qualifications, core qualifications,
      knowledge, skillset, tech stack, toolbox, specialties, specialities, computing,
      computer, frameworks, platforms, operating systems, technical profile, additional information, tech,
      stack, informatics, what I do, what I know]
  courses:
    kind: section
    instances: [coursework, course work, classes, certificates, certifications, training, licenses,
      licences, professional development, continuing education, workshops]
  publications:
    kind: section
    instances: [papers, articles, books, patents, presentations, talks, conferences, posters,
      lectures, speaking, writing, exhibitions, preprints, press]
  awards:
    kind: section
    instances: [honors, honours, achievements, accomplishments, scholarships, fellowships, grants,
      prizes, distinctions, recognition, accolades]
  activities:
    kind: section
    instances: [interests, hobbies, volunteering, volunteer, volunteer experience, volunteer work,
      voluntary work, extracurricular, extra-curricular, leadership, leadership experience,
      memberships, affiliations, associations, societies, organizations, organisations, service,
      community, involvement, outreach, clubs, sports, spare time, free time, leisure, pastimes,
      outside work, co-curricular, passions, committees]
  reference:
    kind: section
    instances: [referees, testimonials, recommendations, kind words, references available upon request,
      references available on request, references furnished upon request]

  name:
    kind: field
    main: true
    labels: [full name, first name, surname]
    instances: [résumé, curriculum vitae, CV, vita, vitae, biodata, bio-data, europass, portfolio, home page, homepage, I am, "I'm",
      my name is, hello, hi, welcome]
  email:
    kind: field
    type: email
    labels: [e-mail, mail]
    patterns: ['\b[\w.]+ (?:at|AT) \w+(?:(?:\.| dot | DOT )\w+)+']
  phone:
    kind: field
    type: phone
    labels: [telephone, tel, mobile, cell]
  url:
    kind: field
    type: url
  date:
    kind: field
    type: date
  institution:
    kind: field
    labels: [school, university, college, institute, board, organisation]
    instances: [university, college, institute, school, academy, polytechnic, conservatory, seminary,
      highschool, univ, universität, université, universidad, universidade, università,
      universiteit, école, hochschule, gymnasium, lycée, instituto, politecnico, faculty, bootcamp]
    patterns: ['\bUniversit\w+']
  degree:
    kind: field
    labels: [qualification, programme, program, course, examination, study type]
    extent: phrase
    instances: [bachelor, master, doctor, doctorate, doctoral, associate, diploma, certificate,
      high school diploma, school diploma, major, undergraduate, postgraduate, licentiate,
      baccalaureate, baccalauréat, licence, laurea, abitur, diplom, A levels, GCSE, GED, HND, PhD, Ph.D., MBA, BSc, MSc,
      B.Sc., M.Sc., BEng, MEng, B.Eng., M.Eng., BTech, MTech, B.Tech, M.Tech, MPhil, DPhil, BFA, MFA,
      BBA, BASc, MASc, LLB, LLM]
    patterns:
      - '\b[BM]\. ?[A-Z](?:\. ?[A-Z])*\b|\b(?:A\.[AS]|J\.D|[HS]\.S\.(?:L\.)?C)\b'
      - '(?<!\w, )\b(?:B[ASE]|M[AS]|AA|AS|BS[A-Z]{1,2}|MS[A-Z]{2}|[BM]CA|HSC|SSL?C)\b'
  gpa:
    kind: field
    labels: [CGPA, grade, score, percentage, marks, result]
    instances: [CGPA, QPA, grade point average]
    patterns: ['\bC?GPA\W{0,3}\d[\d./ ]*', '\b\d\.\d\d? ?/ ?(?:4|5|10)\b', '\b\d\d(?:\.\d+)? ?%', '^[2-4]\.\d\d?$']
  organization:
    kind: field
    labels: [company, employer, organisation, firm, client, workplace, org]
    instances: [company, organisation, Inc, Ltd, LLC, LLP, L.L.C., PLC, Corp, corporation,
      Co, GmbH, AG, Pvt, Pty, limited, group, holdings, laboratory, labs, university,
      college, institute, school, academy, hospital, clinic, bank, agency, foundation, association,
      society, council, ministry, bureau, department of, center, centre, museum, library, studio,
      productions, enterprises, international, consulting,
      restaurant, hotel, army, navy, air force, self-employed]
    patterns: ['\b\p{Lu}\w+ (?:Technologies|Solutions|Industries|Systems|Services|Software)$']
  position:
    kind: field
    extent: phrase
    labels: [role, job title, designation, occupation, profession, post held]
    instances: [engineer, developer, programmer, architect, designer,
      manager, assistant, intern, internship, trainee, apprentice, analyst, consultant, director,
      president, VP, CEO, CTO, CFO, COO, founder, cofounder, owner, head of, chief, lead, leader,
      officer, executive, supervisor, coordinator, administrator, specialist, technician, scientist,
      researcher, fellow, postdoc, professor, lecturer, instructor, teacher, tutor, mentor, coach,
      trainer, educator, counselor, advisor, adviser, editor, writer, reporter, producer, artist,
      photographer, translator, representative, associate, agent, clerk, cashier, receptionist,
      secretary, accountant, auditor, attorney, nurse, physician, therapist, pharmacist, operator,
      driver, mechanic, worker, server, waiter, waitress, barista, chef, cook, contractor,
      freelancer, volunteer, member, tester, webmaster, strategist, planner, librarian, curator,
      senior, junior, attendant, aide, lifeguard, salesperson, salesman, sales associate, bartender,
      hostess, caregiver, nanny, laborer, labourer, carpenter, electrician, plumber, welder, foreman,
      machinist, inspector, investigator, surveyor, chemist, biologist, physicist, geologist,
      economist, statistician, psychologist, surgeon, dentist, paramedic, paralegal, lawyer, counsel,
      teller, broker, trader, buyer, recruiter, bookkeeper, treasurer, controller, chair, chairman,
      dean, grader, TA, facilitator, organizer, ambassador, journalist, copywriter, illustrator,
      animator, musician, actor, interpreter, captain, lieutenant, sergeant, pilot, sysadmin, DBA,
      SDE, SWE, SRE, freelance, co-op, evangelist, contributor, maintainer, expert, technologist]
  location:
    kind: field
    labels: [city, town]
    patterns:
      - '\b(?:(?:New|San|Santa|Los|Las|Fort|St\.|El|Palo|Salt Lake) )?\p{Lu}\p{Ll}+(?: (?:City|Beach|Park|View|Falls|Rapids|Springs))?,
        (?:A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKNR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]|BC|QC|UK|USA?)\b'
      - '(?:^|(?<=[,(|/] ?))(?:\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?, )?(?:Remote|USA|UK|United (?:States|Kingdom)|Canada|Australia|India|China|Japan|Germany|France|Spain|Italy|Netherlands|Switzerland|Sweden|Poland|Brazil|Ireland|England|Scotland|Singapore|California|Texas|Florida|Washington|Massachusetts|Illinois|Ontario|New
        York|London|Paris|Berlin|Toronto|Boston|Chicago|Seattle|San Francisco)(?=$|[,)|.]| [-–|/(\d])'

constraints:
  - parent(contact, name)
  - parent(education, institution)
  - parent(education, degree)
  - parent(education, gpa)
  - parent(experience, organization)
  - parent(experience, position)
