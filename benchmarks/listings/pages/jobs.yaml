# Model-labelled. The pages are those of WCXB (CC BY 4.0). The format is in ../README.md.
topic: jobs
pages:
  listing/4dayweek:
    record: .job-tile
    fields:
      title: h3
      company: h5
      location: .job-tile-tags > [class*=remote]
      salary: {select: .tile-salary, match: '.*\dk.*'}
      date: .job-tile-time
  listing/weworkremotely:
    record: li.new-listing-container:not(.feature--ad)
    fields:
      title: .new-listing__header__title
      company: .new-listing__company-name
      salary: {select: .new-listing__categories__category, match: '^\$.+'}
      date: .new-listing__header__icons__date
    unlabelled: [location] # both the company's seat and the regions that it hires in
