# Model-labelled. The pages are those of WCXB (CC BY 4.0). The format is in ../README.md.
topic: publications
pages:
  listing/google:
    record: tr.gsc_a_tr
    fields: {title: .gsc_a_at, author: .gsc_a_at + .gs_gray, year: .gsc_a_y}
    unlabelled: [description] # the journal
  listing/upenn:
    record: ul.nodot > li
    fields:
      title: cite
      author: {match: '\), (?:by|ed\. by) (.+?)(?:, (?:contrib|illust|ed)\. by .+)? \([^()]*\)$'}
      year: {select: 'a:has(cite)', match: '(\d{4})\W*\)$'}
  listing/utopiasbach:
    record: .sqs-html-content:has(> h4)
    fields:
      title: h4
      author: {select: h4 + *, match: '^(?i:edited by|by|gan) (.+)|^[A-Z]\w+ [A-Z].+'}
    unlabelled: [year, description] # prose that no markup sets apart from the byline
